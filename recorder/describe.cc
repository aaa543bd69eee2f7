#include "recorder/describe.h"

#include <absl/strings/escaping.h>
#include <absl/strings/str_cat.h>

#include "base/text.h"

namespace retake {
namespace {

absl::string_view LogPrefix(const v1::LogEntry& entry) {
  if (entry.source() == v1::LOG_SOURCE_PAGE_ERROR) return "[Page Error] ";
  switch (entry.level()) {
    case v1::LOG_LEVEL_DEBUG:
      return "[debug] ";
    case v1::LOG_LEVEL_INFO:
      return "[info] ";
    case v1::LOG_LEVEL_WARNING:
      return "[warning] ";
    case v1::LOG_LEVEL_ERROR:
      return "[error] ";
    default:
      return "";
  }
}

absl::string_view EventLabel(v1::EventKind kind) {
  switch (kind) {
    case v1::EVENT_KIND_DIALOG:
      return "Dialog";
    case v1::EVENT_KIND_TAB_OPENED:
    case v1::EVENT_KIND_TAB_CLOSED:
      return "Tab";
    case v1::EVENT_KIND_DOWNLOAD:
      return "Download";
    case v1::EVENT_KIND_FILE_CHOOSER:
      return "File chooser";
    case v1::EVENT_KIND_PICKER:
      return "Picker";
    case v1::EVENT_KIND_STILL_BUSY:
      return "Still busy";
    case v1::EVENT_KIND_NOT_HELD:
      return "Not held";
    case v1::EVENT_KIND_TAPE_NEAREST:
    case v1::EVENT_KIND_TAPE_MISS:
    case v1::EVENT_KIND_TAPE_WRITE:
      return "Tape";
    case v1::EVENT_KIND_NOT_RECORDED:
      return "Not recorded";
    case v1::EVENT_KIND_SHOWN_BRIEFLY:
      return "Shown briefly";
    case v1::EVENT_KIND_BLOCKED:
      return "Blocked";
    case v1::EVENT_KIND_UNUSED_MOCK:
      return "Unused mock";
    default:
      return "Event";
  }
}

}  // namespace

std::string Quote(absl::string_view text) { return absl::StrCat("\"", absl::Utf8SafeCEscape(Shorten(text, 60)), "\""); }

std::string Describe(const v1::Target& target) {
  if (target.has_point()) return absl::StrCat(target.point().x(), ",", target.point().y());
  if (target.has_ref())
    return absl::StrCat(target.has_durable() ? Describe(target.durable()) + " " : "", "[ref=", target.ref(), "]");
  std::string words = target.has_text() ? Quote(target.text()) : Shorten(target.selector() + target.role(), 120);
  if (target.has_test_id()) words = "test_id " + Quote(target.test_id());
  if (!target.name().empty()) absl::StrAppend(&words, " ", Quote(target.name()));
  if (target.has_nth()) absl::StrAppend(&words, " (number ", target.nth(), ")");
  return target.has_within() ? absl::StrCat(words, " within ", Describe(target.within())) : words;
}

std::string Describe(const v1::Download& download) {
  return absl::StrCat(Quote(download.name()), ", ",
                      download.problem().empty() ? FormatBytes(download.size()) : "not kept: " + download.problem());
}

std::string Describe(const v1::LogEntry& entry) { return absl::StrCat(LogPrefix(entry), entry.text()); }

std::string Describe(const v1::Event& event) { return absl::StrCat("[", EventLabel(event.kind()), "] ", event.text()); }

}  // namespace retake
