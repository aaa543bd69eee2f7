#include "harness/session/step_text.h"

#include <algorithm>
#include <vector>

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>

#include "base/text.h"
#include "harness/actions/table.h"
#include "recorder/describe.h"

namespace retake {
namespace {

constexpr size_t kMaxLine = 1000;
constexpr size_t kMaxResult = 16'000;
constexpr size_t kStackLines = 3;
constexpr int kEventLines = 12;
// The bytes of log lines that are shown from the start, of later errors, and from the end.
constexpr size_t kFirstBytes = 2500;
constexpr size_t kErrorBytes = 2000;
constexpr size_t kLastBytes = 1000;
// Each line counts for this much more, so that a flood of short ones is cut too.
constexpr size_t kLineCost = 25;

std::string LogLine(const v1::LogEntry& entry) {
  std::string line = Shorten(Describe(entry), kMaxLine);
  if (!entry.answer().empty()) absl::StrAppend(&line, "\n    ", entry.answer());
  if (entry.source() != v1::LOG_SOURCE_PAGE_ERROR && entry.stack().empty()) return line;
  std::vector<std::string> stack = absl::StrSplit(entry.stack(), '\n', absl::SkipEmpty());
  if (stack.empty() && entry.line() > 0)
    stack.push_back(absl::StrCat("at ", entry.url(), ":", entry.line(), ":", entry.column()));
  stack.resize(std::min(stack.size(), kStackLines));
  for (const std::string& frame : stack) absl::StrAppend(&line, "\n    ", Shorten(frame, 200));
  return line;
}

void AddLogs(const v1::Step& step, std::vector<std::string>& lines) {
  const int count = step.logs_size();
  std::vector<std::string> shown(count);
  const auto show = [&](int index, size_t& budget) {
    if (!shown[index].empty()) return true;
    std::string line = LogLine(step.logs(index)) + "\n";
    if (line.size() + kLineCost > budget) return false;
    budget -= line.size() + kLineCost;
    shown[index] = std::move(line);
    return true;
  };
  size_t budget = kFirstBytes;
  for (int index = 0; index < count && show(index, budget);) ++index;
  budget += kErrorBytes;
  for (int index = 0; index < count; ++index) {
    if (step.logs(index).level() == v1::LOG_LEVEL_ERROR) show(index, budget);
  }
  budget = std::min(budget, kErrorBytes) + kLastBytes;
  for (int index = count - 1; index >= 0 && show(index, budget);) --index;

  const size_t dropped = step.dropped_logs() + std::ranges::count(shown, "");
  for (int index = 0; index < count; ++index) {
    if (!shown[index].empty()) {
      lines.push_back(shown[index].substr(0, shown[index].size() - 1));
    } else if (index == 0 || !shown[index - 1].empty()) {
      lines.emplace_back("…");
    }
  }
  if (dropped > 0) lines.push_back(absl::StrCat("(", CountOf(dropped, "more log line"), " dropped)"));
}

void AddTabs(const v1::Step& step, std::vector<std::string>& lines) {
  if (!step.tabs().empty()) lines.emplace_back("Tabs:");
  int number = 0;
  for (const v1::OpenTab& tab : step.tabs()) {
    lines.push_back(absl::StrCat("  ", ++number, ". ", tab.title().empty() ? "" : Quote(tab.title()) + " ",
                                 Shorten(tab.url(), 200), tab.current() ? " (current)" : ""));
  }
}

// With its last newline.
std::string OutlinePart(const v1::Step& step) {
  if (!step.has_outline()) return "";
  if (step.has_outline_changes())
    return step.outline_changes().empty() ? "Outline: no change\n" : "Outline changes:\n" + step.outline_changes();
  if (!step.outline().empty()) return "Outline:\n" + step.outline();
  return step.action().outline().search().empty() ? "Outline: empty\n" : "Outline: no line matches\n";
}

}  // namespace

void NoteNotRecorded(const absl::Status& failure, v1::Step& step) {
  v1::Event& event = *step.add_events();
  event.set_kind(v1::EVENT_KIND_NOT_RECORDED);
  event.set_text(absl::StrCat("The action ran, but the transcript is not whole: ", ValidUtf8(failure.message())));
  // The text shows only the first events.
  std::rotate(step.mutable_events()->pointer_begin(), step.mutable_events()->pointer_end() - 1,
              step.mutable_events()->pointer_end());
  step.set_text(StepText(step));
}

std::string StepText(const v1::Step& step) {
  // The stand-ins are shown, since the logs may have them too.
  v1::Action plain = step.action();
  if (plain.has_type()) plain.mutable_type()->clear_secret();
  if (plain.has_fill()) plain.mutable_fill()->clear_secret();
  const std::string action = Describe(plain);
  std::vector<std::string> lines = {absl::StrCat(step.has_error() ? "Failed: " : "Done: ", action)};
  if (step.has_error()) lines.push_back(absl::StrCat("[Error] ", step.error().message()));
  if (step.error().session_closed()) lines.emplace_back("The browser is closed. Launch it again to go on.");
  if (step.has_element()) {
    const v1::Element& element = step.element();
    lines.push_back(absl::StrCat("Element: ", Shorten(element.selector(), 200),
                                 element.text().empty() ? "" : " \"" + element.text() + "\""));
    if (const uint32_t others = element.other_matches(); others > 0)
      absl::StrAppend(&lines.back(), " (", CountOf(others, "other element"), " also matched)");
  }
  if (!step.result().empty()) lines.push_back(absl::StrCat("Result: ", Shorten(step.result(), kMaxResult)));
  if (!step.url().empty()) lines.push_back(absl::StrCat("URL: ", Shorten(step.url(), kMaxLine)));
  if (!step.title().empty()) lines.push_back(absl::StrCat("Title: ", step.title()));
  if (step.has_pointer()) lines.push_back(absl::StrCat("Pointer: ", step.pointer().x(), ",", step.pointer().y()));
  AddTabs(step, lines);

  const int events = std::min(step.events_size(), kEventLines);
  for (int index = 0; index < events; ++index) lines.push_back(Describe(step.events(index)));
  if (const size_t dropped = step.events_size() - events + step.dropped_events(); dropped > 0) {
    lines.push_back(absl::StrCat("(", CountOf(dropped, "more event"), " dropped)"));
  }
  for (int index = 0; index < std::min(step.downloads_size(), kEventLines); ++index)
    lines.push_back("Downloaded: " + Describe(step.downloads(index)));
  lines.emplace_back("Console logs:");
  if (step.logs().empty()) lines.emplace_back("(No new logs)");
  AddLogs(step, lines);
  return absl::StrCat(absl::StrJoin(lines, "\n"), "\n", OutlinePart(step));
}

}  // namespace retake
