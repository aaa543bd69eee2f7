#include "harness/actions/validate.h"

#include <algorithm>
#include <cmath>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>

#include "base/text.h"
#include "harness/actions/settings.h"
#include "harness/page/keys.h"
#include "recorder/describe.h"
#include "recorder/stand_in.h"

namespace retake {
namespace {

constexpr uint32_t kMaxViewportSide = 8192;
constexpr size_t kMaxTextSize = size_t{1} << 20;
constexpr size_t kMaxUrlSize = size_t{2} << 20;
constexpr uint32_t kMaxWaitMs = 24 * 60 * 60 * 1000;
constexpr int kMaxDragPoints = 1000;

template <typename... Parts>
absl::Status Require(bool holds, const Parts&... message) {
  return holds ? absl::OkStatus() : absl::InvalidArgumentError(absl::StrCat(message...));
}

absl::Status CheckSize(size_t size, size_t limit, absl::string_view what) {
  if (size <= limit) return absl::OkStatus();
  return absl::ResourceExhaustedError(absl::StrCat(what, " is larger than the limit of ", FormatBytes(limit)));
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
  if (target.has_point()) return CheckPoint(target.point(), viewport);
  const std::string& words = target.has_text() ? target.text() : target.selector();
  RETURN_IF_ERROR(CheckSize(words.size(), kMaxTextSize, "the target"));
  return Require(!absl::StripAsciiWhitespace(words).empty(), "a target needs a point, a selector or a text");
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

absl::Status CheckSettings(const v1::Settings& settings, const v1::Size& viewport) {
  RETURN_IF_ERROR(CheckViewport(viewport));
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
  const auto is_line = [](absl::string_view text) {
    return text.find_first_of(absl::string_view("\r\n\0", 3)) == text.npos;
  };
  const auto is_token = [](char c) { return absl::ascii_isalnum(c) || absl::StrContains("!#$%&'*+-.^_`|~", c); };
  RETURN_IF_ERROR(Require(is_line(settings.user_agent()), "the user agent must be one line"));
  RETURN_IF_ERROR(Require(std::ranges::all_of(settings.locale(), is_token), "a locale must be a tag such as en-US"));
  for (const v1::HttpHeader& header : settings.extra_headers()) {
    const std::string name = Printable(Shorten(header.name(), 60));
    RETURN_IF_ERROR(Require(!name.empty() && std::ranges::all_of(header.name(), is_token), "\"", name,
                            "\" is not a header's name"));
    RETURN_IF_ERROR(Require(is_line(header.value()), "the value of the header ", name, " must be one line"));
  }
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

absl::Status CheckAddress(const std::string& url, absl::string_view action) {
  RETURN_IF_ERROR(CheckSize(url.size(), kMaxUrlSize, "the URL"));
  return Require(!absl::StripAsciiWhitespace(url).empty(), action, " needs a URL");
}

absl::Status CheckClick(const v1::Click& click) {
  RETURN_IF_ERROR(Require(click.has_target(), "click needs a point, a selector or a text"));
  RETURN_IF_ERROR(Require(click.count() <= 10, "a click's count must be from 1 to 10"));
  for (const std::string& modifier : click.modifiers()) RETURN_IF_ERROR(ParseChord(modifier).status());
  return Require(v1::Button_IsValid(click.button()), "unknown mouse button");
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

absl::Status CheckStandIns(const v1::Action& action) {
  size_t end = 0;
  for (const v1::StandIn& place : action.stand_ins()) {
    RETURN_IF_ERROR(Require(place.number() > 0 && place.offset() >= end && StandInAt(action, place),
                            "stand_ins must lie in the action's text, in order, and have numbers from 1"));
    end = place.offset() + place.size();
  }
  return absl::OkStatus();
}

absl::Status CheckKind(const v1::Action& action, const v1::Size& viewport) {
  switch (action.kind_case()) {
    case v1::Action::KIND_NOT_SET:
      return absl::InvalidArgumentError("the action is empty, or is one that this version of Retake does not know");
    case v1::Action::kLaunch:
      RETURN_IF_ERROR(CheckAddress(action.launch().url(), "launch"));
      return CheckSettings(action.launch().settings(), ViewportAfter(action, viewport));
    case v1::Action::kNavigate:
      return CheckAddress(action.navigate().url(), "navigate");
    case v1::Action::kClick:
      return CheckClick(action.click());
    case v1::Action::kType:
      RETURN_IF_ERROR(Require(!action.type().text().empty(), "type needs a text"));
      return CheckSize(action.type().text().size(), kMaxTextSize, "the text");
    case v1::Action::kFill:
      RETURN_IF_ERROR(Require(action.fill().has_target(), "fill needs a point, a selector or a text"));
      return CheckSize(action.fill().text().size(), kMaxTextSize, "the text");
    case v1::Action::kPress:
      RETURN_IF_ERROR(Require(!action.press().key().empty(), "press needs a key, such as Enter or Control+a"));
      RETURN_IF_ERROR(CheckSize(action.press().key().size(), 1024, "the chord"));
      return ParseChord(action.press().key()).status();
    case v1::Action::kHover:
      return Require(action.hover().has_target(), "hover needs a point, a selector or a text");
    case v1::Action::kDrag:
      RETURN_IF_ERROR(
          Require(action.drag().via_size() <= kMaxDragPoints, "a drag may pass at most ", kMaxDragPoints, " points"));
      for (const v1::Point& point : action.drag().via()) RETURN_IF_ERROR(CheckPoint(point, viewport));
      return Require(action.drag().has_from() && action.drag().has_to(), "drag needs both from and to");
    case v1::Action::kWheel:
      return Require(std::isfinite(action.wheel().delta_x() + action.wheel().delta_y()),
                     "a wheel's distance must be a finite number");
    case v1::Action::kScrollTo:
      return Require(IsFinite(action.scroll_to().position()), "a scroll position must be a finite number");
    case v1::Action::kWaitFor:
      return Require(action.wait_for().has_target() && !action.wait_for().target().has_point(),
                     "wait_for needs a selector or a text");
    case v1::Action::kResize:
      return CheckViewport(action.resize().viewport());
    case v1::Action::kUpload:
      return CheckUpload(action.upload());
    case v1::Action::kScreenshot:
      return Require(!action.screenshot().full_page() || !action.screenshot().has_target(),
                     "a screenshot is of the full page or of one element, not both");
    default:
      return absl::OkStatus();
  }
}

}  // namespace

absl::Status ValidateAction(const v1::Action& action, const v1::Size& viewport) {
  RETURN_IF_ERROR(CheckKind(action, viewport));
  RETURN_IF_ERROR(CheckStandIns(action));
  for (const v1::Target* target : TargetsOf(action)) RETURN_IF_ERROR(CheckTarget(*target, viewport));
  RETURN_IF_ERROR(Require(
      std::max({action.wait().duration_ms(), action.wait_for().limit_ms(), action.press().hold_ms()}) <= kMaxWaitMs,
      ActionName(action), " may take at most 24 hours of page time"));
  return CheckSettling(action.settling());
}

std::vector<const v1::Target*> TargetsOf(const v1::Action& action) {
  std::vector<const v1::Target*> targets = {
      &action.click().target(),    &action.fill().target(),   &action.hover().target(),
      &action.drag().from(),       &action.drag().to(),       &action.mouse_down().target(),
      &action.mouse_up().target(), &action.wheel().target(),  &action.scroll_to().target(),
      &action.wait_for().target(), &action.upload().target(), &action.screenshot().target()};
  std::erase(targets, &v1::Target::default_instance());
  return targets;
}

std::string* UrlOf(v1::Action& action) {
  if (action.has_launch()) return action.mutable_launch()->mutable_url();
  return action.has_navigate() ? action.mutable_navigate()->mutable_url() : nullptr;
}

v1::Size ViewportAfter(const v1::Action& action, const v1::Size& viewport) {
  if (action.has_resize()) return action.resize().viewport();
  if (!action.has_launch()) return viewport;
  v1::Size size = action.launch().settings().viewport();
  if (size.width() == 0) size.set_width(kDefaultViewportWidth);
  if (size.height() == 0) size.set_height(kDefaultViewportHeight);
  return size;
}

}  // namespace retake
