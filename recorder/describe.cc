#include "recorder/describe.h"

#include <absl/strings/escaping.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include "base/text.h"

namespace retake {
namespace {

std::string Quote(absl::string_view text) { return absl::StrCat("\"", absl::Utf8SafeCEscape(Shorten(text, 60)), "\""); }

std::string DescribeClick(const v1::Click& click) {
  std::string words = Describe(click.target());
  if (click.button() == v1::BUTTON_RIGHT) words += " (right)";
  if (click.button() == v1::BUTTON_MIDDLE) words += " (middle)";
  if (click.count() > 1) absl::StrAppend(&words, " ×", click.count());
  if (!click.modifiers().empty()) absl::StrAppend(&words, " with ", absl::StrJoin(click.modifiers(), "+"));
  return words;
}

std::string DescribeArguments(const v1::Action& action) {
  switch (action.kind_case()) {
    case v1::Action::kLaunch:
      return Shorten(action.launch().url(), 200);
    case v1::Action::kNavigate:
      return Shorten(action.navigate().url(), 200);
    case v1::Action::kClick:
      return DescribeClick(action.click());
    case v1::Action::kType:
      return action.type().secret() ? "a secret" : Quote(action.type().text());
    case v1::Action::kFill:
      return absl::StrCat(Describe(action.fill().target()), " with ",
                          action.fill().secret() ? "a secret" : Quote(action.fill().text()));
    case v1::Action::kPress:
      return action.stand_ins().empty() ? action.press().key() : "a secret key";
    case v1::Action::kHover:
      return Describe(action.hover().target());
    case v1::Action::kDrag:
      return absl::StrCat(Describe(action.drag().from()), " to ", Describe(action.drag().to()));
    case v1::Action::kMouseDown:
      return Describe(action.mouse_down().target());
    case v1::Action::kMouseUp:
      return Describe(action.mouse_up().target());
    case v1::Action::kWheel:
      return absl::StrCat("by ", action.wheel().delta_x(), ",", action.wheel().delta_y());
    case v1::Action::kScrollTo:
      return absl::StrCat(action.scroll_to().position().x(), ",", action.scroll_to().position().y());
    case v1::Action::kWait:
      return absl::StrCat(action.wait().duration_ms(), "ms");
    case v1::Action::kWaitFor:
      return absl::StrCat(Describe(action.wait_for().target()), action.wait_for().hidden() ? " to go" : "");
    case v1::Action::kResize:
      return absl::StrCat(action.resize().viewport().width(), "x", action.resize().viewport().height());
    case v1::Action::kUpload:
      return absl::StrJoin(action.upload().files(), ", ",
                           [](std::string* out, const v1::UploadFile& file) { out->append(file.name()); });
    case v1::Action::kScreenshot:
      return action.screenshot().full_page() ? "of the full page" : Describe(action.screenshot().target());
    default:
      return "";
  }
}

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
    case v1::EVENT_KIND_BLOCKED:
      return "Blocked";
    default:
      return "Event";
  }
}

}  // namespace

std::string ActionName(const v1::Action& action) {
  const auto* field = v1::Action::descriptor()->FindFieldByNumber(action.kind_case());
  return field == nullptr ? "" : field->name();
}

std::string Describe(const v1::Action& action) {
  if (action.kind_case() == v1::Action::KIND_NOT_SET) return "an unknown action";
  const std::string arguments = DescribeArguments(action);
  return absl::StrCat(ActionName(action), arguments.empty() ? "" : " ", arguments);
}

std::string Describe(const v1::Target& target) {
  if (target.has_point()) return absl::StrCat(target.point().x(), ",", target.point().y());
  return target.has_text() ? Quote(target.text()) : Shorten(target.selector(), 120);
}

std::string Describe(const v1::LogEntry& entry) { return absl::StrCat(LogPrefix(entry), entry.text()); }

std::string Describe(const v1::Event& event) { return absl::StrCat("[", EventLabel(event.kind()), "] ", event.text()); }

}  // namespace retake
