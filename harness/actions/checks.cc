#include "harness/actions/checks.h"

#include <algorithm>
#include <cmath>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_join.h>

#include "base/text.h"
#include "harness/actions/devices.h"
#include "harness/actions/mock_checks.h"
#include "harness/actions/selector_advice.h"
#include "harness/actions/settings.h"
#include "harness/actions/validate.h"
#include "harness/page/permissions.h"
#include "recorder/describe.h"

namespace retake {
namespace {

constexpr uint32_t kMaxViewportSide = 8192;
constexpr size_t kMaxUrlSize = size_t{2} << 20;
// A launch is stored and answered with its settings in it.
constexpr size_t kMaxAddedCodeSize = size_t{2} << 20;
constexpr int kMaxTargetDepth = 8;
constexpr int kMaxAlternatives = 16;
// Those of ARIA 1.3, and the four more that an outline may show.
constexpr absl::string_view kRoles =
    " alert alertdialog application article banner blockquote button caption cell checkbox code columnheader combobox"
    " comment complementary contentinfo definition deletion dialog document emphasis feed figure form generic grid"
    " gridcell group heading image img insertion link list listbox listitem log main mark marquee math menu menubar"
    " menuitem menuitemcheckbox menuitemradio meter navigation note option paragraph progressbar radio radiogroup"
    " region row rowgroup rowheader scrollbar search searchbox sectionfooter sectionheader separator slider spinbutton"
    " status strong subscript suggestion superscript switch tab table tablist tabpanel term textbox time timer toolbar"
    " tooltip tree treegrid treeitem audio canvas iframe video ";

bool IsRole(const std::string& word) {
  return (!absl::StrContains(word, ' ') && absl::StrContains(kRoles, absl::StrCat(" ", word, " "))) ||
         word.starts_with("doc-") || word.starts_with("graphics-");
}

absl::Status CheckElementTarget(const v1::Target& target) {
  const std::string words = target.selector() + target.text() + target.role() + target.test_id() + target.ref();
  RETURN_IF_ERROR(CheckSize(words.size() + target.name().size(), kMaxTextSize, "the target"));
  RETURN_IF_ERROR(Require(!absl::StripAsciiWhitespace(words).empty(), "a target", kNeedsTarget));
  RETURN_IF_ERROR(RefuseForeignSelector(target.selector()));
  const std::string quoted = absl::StrCat("\"", Printable(Shorten(words, 60)), "\"");
  RETURN_IF_ERROR(Require(!target.has_role() || IsRole(words), quoted,
                          " is not an ARIA role, such as button, link, textbox or row"));
  RETURN_IF_ERROR(Require(!target.has_ref() || IsRef(words), quoted, " is not a ref of an outline, such as e5"));
  return Require(!target.has_nth() || target.nth() > 0, "nth counts from 1");
}

bool IsOneLine(absl::string_view text) { return text.find_first_of(absl::string_view("\r\n\0", 3)) == text.npos; }

bool IsTokenCharacter(char c) { return absl::ascii_isalnum(c) || absl::StrContains("!#$%&'*+-.^_`|~", c); }

absl::Status CheckEmulation(const v1::Settings& settings) {
  RETURN_IF_ERROR(Require(settings.device().empty() || !DeviceNamed(settings.device()).empty(), "unknown device ",
                          Quote(settings.device()), "; use one of ", absl::StrJoin(DeviceNames(), ", ")));
  RETURN_IF_ERROR(Require(v1::Media_IsValid(settings.media()), "unknown media type"));
  for (const std::string& name : settings.permissions()) {
    const std::vector<std::string> known = PermissionNames();
    RETURN_IF_ERROR(Require(std::ranges::count(known, name) > 0, "unknown permission ", Quote(name), "; use one of ",
                            absl::StrJoin(known, ", ")));
  }
  const v1::Geolocation& place = settings.geolocation();
  RETURN_IF_ERROR(Require(std::abs(place.latitude()) <= 90 && std::abs(place.longitude()) <= 180,
                          "a geolocation is a latitude from -90 to 90, and then a longitude from -180 to 180"));
  RETURN_IF_ERROR(Require(place.accuracy() >= 0 && std::isfinite(place.accuracy()),
                          "a geolocation's accuracy is a number of metres from 0"));
  size_t size = 0;
  for (const std::string& style : settings.styles()) size += style.size();
  for (const std::string& script : settings.scripts()) size += script.size();
  return CheckSize(size, kMaxAddedCodeSize, "the text of the styles and scripts");
}

}  // namespace

absl::Status CheckSize(size_t size, size_t limit, absl::string_view what) {
  if (size <= limit) return absl::OkStatus();
  return absl::ResourceExhaustedError(absl::StrCat(what, " is larger than the limit of ", FormatBytes(limit)));
}

bool IsRef(absl::string_view word) {
  return word.size() > 1 && word[0] == 'e' && std::ranges::all_of(word.substr(1), absl::ascii_isdigit);
}

bool IsFinite(const v1::Point& point) { return std::isfinite(point.x()) && std::isfinite(point.y()); }

absl::Status CheckPoint(const v1::Point& point, const v1::Size& viewport) {
  RETURN_IF_ERROR(Require(IsFinite(point), "a coordinate must be a finite number"));
  const bool inside = point.x() >= 0 && point.y() >= 0 && point.x() < viewport.width() && point.y() < viewport.height();
  return Require(inside, "the point ", point.x(), ",", point.y(), " is outside the ", viewport.width(), "x",
                 viewport.height(), " viewport");
}

absl::Status CheckTarget(const v1::Target& target, const v1::Size& viewport) {
  RETURN_IF_ERROR(Require(IsFinite(target.offset()), "an offset must be a finite number"));
  RETURN_IF_ERROR(Require(target.alternatives_size() <= kMaxAlternatives, "a target may have at most ",
                          kMaxAlternatives, " alternatives"));
  for (const v1::Target& other : target.alternatives()) {
    RETURN_IF_ERROR(Require(!target.has_point() && !other.has_point() && !other.has_ref() && !other.has_offset() &&
                                !other.force() && other.alternatives().empty(),
                            "an alternative only names the element again, by a selector, a text, a role or a test id"));
    RETURN_IF_ERROR(CheckTarget(other, viewport));
  }
  int depth = 0;
  for (const v1::Target* part = &target; part != nullptr; part = part->has_within() ? &part->within() : nullptr) {
    RETURN_IF_ERROR(Require(++depth <= kMaxTargetDepth, "within may be nested at most ", kMaxTargetDepth, " deep"));
    RETURN_IF_ERROR(Require(part->name().empty() || part->has_role(), "a target's name goes with a role"));
    RETURN_IF_ERROR(Require(depth == 1 || part->alternatives().empty(), "within takes no alternatives"));
    if (!part->has_point()) {
      RETURN_IF_ERROR(CheckElementTarget(*part));
      continue;
    }
    RETURN_IF_ERROR(Require(depth == 1 && !part->has_within() && !part->has_nth() && !part->exact(),
                            "within, nth and exact do not go with a point"));
    RETURN_IF_ERROR(CheckPoint(part->point(), viewport));
  }
  return absl::OkStatus();
}

absl::Status CheckViewport(const v1::Size& size) {
  const auto fits = [](uint32_t side) { return side >= 1 && side <= kMaxViewportSide; };
  return Require(fits(size.width()) && fits(size.height()), "the viewport ", size.width(), "x", size.height(),
                 " must be from 1 to ", kMaxViewportSide, " pixels on each side");
}

absl::Status CheckSettling(const v1::Settling& rule) {
  RETURN_IF_ERROR(Require(rule.version() <= kSettlingVersion, "settling rule ", rule.version(),
                          " is newer than this Retake, which knows up to ", kSettlingVersion));
  return Require(std::max(rule.quiet_ms(), rule.limit_ms()) <= kMaxWaitMs,
                 "settling may take at most 24 hours of page time");
}

absl::Status CheckSettings(const v1::Settings& settings) {
  RETURN_IF_ERROR(CheckViewport(ViewportOf(settings)));
  RETURN_IF_ERROR(CheckSettling(settings.settling()));
  const double scale = settings.scale_factor();
  RETURN_IF_ERROR(
      Require(scale == 0 || (scale >= 0.5 && scale <= 4), "the scale factor ", scale, " must be from 0.5 to 4"));
  RETURN_IF_ERROR(Require(settings.seed().empty() || settings.seed().size() == kSeedSize, "a seed must have ",
                          kSeedSize, " bytes"));
  RETURN_IF_ERROR(Require(v1::Clock_IsValid(settings.clock()), "unknown clock"));
  RETURN_IF_ERROR(Require(v1::ColorScheme_IsValid(settings.color_scheme()), "unknown colour scheme"));
  constexpr int64_t kYear10000 = 253'402'300'800;
  RETURN_IF_ERROR(Require(settings.start_time().seconds() >= 0 && settings.start_time().seconds() < kYear10000,
                          "the start time must be from the year 1970 to 9999"));
  RETURN_IF_ERROR(Require(IsOneLine(settings.user_agent()), "the user agent must be one line"));
  RETURN_IF_ERROR(
      Require(std::ranges::all_of(settings.locale(), IsTokenCharacter), "a locale must be a tag such as en-US"));
  for (const v1::HttpHeader& header : settings.extra_headers()) RETURN_IF_ERROR(CheckHeader(header));
  RETURN_IF_ERROR(CheckEmulation(settings));
  RETURN_IF_ERROR(CheckMocks(settings.mocks()));
  RETURN_IF_ERROR(Require(settings.latency_ms() <= kMaxWaitMs, "the latency may be at most 24 hours"));
  for (const std::string& origin : settings.trusted_origins()) {
    const size_t host = origin.find("://");
    RETURN_IF_ERROR(Require(host != origin.npos && origin.find('/', host + 3) >= origin.size() - 1, "\"",
                            Shorten(origin, 100), "\" is not an origin such as https://api.example.com"));
  }
  RETURN_IF_ERROR(Require(!settings.has_credentials() || !absl::StrContains(settings.credentials().user(), ':'),
                          "the user of HTTP credentials cannot have a colon"));
  for (const v1::Cookie& cookie : settings.storage_state().cookies()) {
    RETURN_IF_ERROR(Require(!cookie.domain().empty() || !cookie.url().empty(), "the cookie \"",
                            Shorten(cookie.name(), 60), "\" needs a domain or a URL"));
  }
  return absl::OkStatus();
}

absl::Status CheckHeader(const v1::HttpHeader& header) {
  const std::string name = Printable(Shorten(header.name(), 60));
  RETURN_IF_ERROR(Require(!name.empty() && std::ranges::all_of(header.name(), IsTokenCharacter), "\"", name,
                          "\" is not a header's name"));
  return Require(IsOneLine(header.value()), "the value of the header ", name, " must be one line");
}

absl::Status CheckAddress(const std::string& url, absl::string_view action) {
  RETURN_IF_ERROR(CheckSize(url.size(), kMaxUrlSize, "the URL"));
  return Require(!absl::StripAsciiWhitespace(url).empty(), action, " needs a URL");
}

absl::Status CheckUpload(const v1::Upload& upload) {
  size_t size = 0;
  for (const v1::UploadFile& file : upload.files()) {
    RETURN_IF_ERROR(Require(!file.name().empty(), "a file to upload needs a name"));
    RETURN_IF_ERROR(Require(file.blob_id().empty(), "a file to upload is given by its data, not by a blob_id"));
    size += file.data().size();
  }
  return CheckSize(size, kMaxUploadSize, "the upload");
}

}  // namespace retake
