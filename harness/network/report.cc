#include "harness/network/report.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>

#include "base/text.h"
#include "recorder/format.h"

namespace retake {
namespace {

// Such an image has a clock of its own, which Blink rounds at random and which CDP cannot reach.
bool IsAnimatedSvgImage(const Message& message) {
  return message.exchange.resource_type() == "Image" &&
         absl::StrContains(HeaderValue(message.exchange.response_headers(), "content-type"), "svg") &&
         (absl::StrContains(message.response_body, "<animate") ||
          absl::StrContains(message.response_body, "@keyframes"));
}

// The compositor starts such an image when it first displays it. Each format names its animation near its start.
bool MayBeAnimatedImage(const Message& message) {
  const absl::string_view start = absl::string_view(message.response_body).substr(0, 256);
  return absl::StartsWith(start, "GIF8") ||
         (absl::StrContains(HeaderValue(message.exchange.response_headers(), "content-type"), "image/") &&
          (absl::StrContains(start, "acTL") || absl::StrContains(start, "ANIM") || absl::StrContains(start, "avis")));
}

}  // namespace

void ReportHop(PageContext& context, const Sources& sources, const Hop& hop) {
  Journal& journal = context.journal;
  const v1::Exchange& exchange = hop.message.exchange;
  const std::string label = absl::StrCat(exchange.method(), " ", Shorten(exchange.url(), 300));
  if (exchange.failure() == "BlockedByClient") {
    const char* why = hop.has_stand_in && sources.RouteOf(hop.url) == Sources::kLive
                          ? " was kept from its server, since it may hold a stand-in for a secret or a token"
                          : " is not allowed";
    journal.Note(v1::EVENT_KIND_BLOCKED, absl::StrCat(label, why), exchange.url());
  } else if (const std::optional<v1::Event>& notice = hop.played.notice) {
    journal.Note(notice->kind(), notice->text(), exchange.url());
  }
  if (exchange.body_state() == v1::BODY_STATE_OMITTED && !hop.message.is_download()) {
    journal.NoteNotHeld(absl::StrCat(label, ", whose body is larger than ", FormatBytes(kMaxBodySize)));
  }
  if (context.is_virtual() && hop.is_streamed() && !hop.line)
    journal.NoteNotHeld("a stream on Chromium's own connection");
  if (context.is_virtual() && IsAnimatedSvgImage(hop.message))
    journal.NoteNotHeld("the edges in an animated SVG image");

  context.launch_needs_display = context.launch_needs_display || MayBeAnimatedImage(hop.message);

  v1::RequestSummary summary;
  summary.set_number(exchange.number());
  summary.set_method(exchange.method());
  summary.set_url(exchange.url());
  summary.set_status(exchange.status());
  summary.set_failure(exchange.net_error());
  summary.set_resource_type(exchange.resource_type());
  summary.set_body_size(hop.message.response_body.size());
  if (exchange.resource_type() == "Script" || exchange.resource_type() == "Stylesheet") {
    summary.set_code_digest(BlobId(hop.message.response_body));
  }
  summary.set_duration_ms(absl::ToDoubleMilliseconds(absl::Now() - hop.paused_at));
  journal.Add(std::move(summary));
  if ((exchange.failure().empty() && exchange.status() < 400) || (hop.played.excused && hop.played.recorded == nullptr))
    return;

  v1::LogEntry entry;
  entry.set_level(v1::LOG_LEVEL_ERROR);
  entry.set_source(v1::LOG_SOURCE_NETWORK);
  entry.set_url(exchange.url());
  const std::string cause =
      exchange.status() > 0 ? absl::StrCat(exchange.status(), " ", exchange.status_text()) : exchange.net_error();
  entry.set_text(absl::StrCat(label, " failed: ", absl::StripTrailingAsciiWhitespace(cause)));
  entry.set_answer(hop.message.Excerpt());
  journal.Log(std::move(entry));
}

}  // namespace retake
