#include "replay/inspect.h"

#include <algorithm>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>
#include <absl/strings/str_join.h>

#include "base/text.h"
#include "compare/compare.h"
#include "harness/actions/table.h"
#include "recorder/describe.h"
#include "replay/loops.h"

namespace retake {
namespace {

std::string OneLine(absl::string_view text) { return Shorten(text.substr(0, text.find('\n')), 200); }

bool HasFailed(const v1::RequestSummary& request) {
  // The browser asks for the icon by itself, and a page gives up requests when it leaves.
  if (absl::EndsWith(request.url(), "/favicon.ico") || absl::StrContains(request.failure(), "ERR_ABORTED"))
    return false;
  return request.status() >= 400 || !request.failure().empty();
}

void FindFirstLog(const Recording& recording, v1::LogSource source, const char* kind, absl::string_view noun,
                  std::vector<Finding>& findings) {
  size_t count = 0;
  for (const v1::Step& step : recording.steps()) {
    for (const v1::LogEntry& entry : step.logs()) {
      if (entry.source() != source || entry.level() != v1::LOG_LEVEL_ERROR || count++ > 0) continue;
      const std::string where =
          entry.line() == 0 ? "" : absl::StrCat(" (", Shorten(entry.url(), 120), ":", entry.line(), ")");
      findings.push_back({step.index(), kind, absl::StrCat("first ", noun, ": ", OneLine(entry.text()), where)});
    }
  }
  if (count > 1) absl::StrAppend(&findings.back().message, ", and ", count - 1, " more");
}

void FindFailedRequests(const v1::Step& step, std::vector<Finding>& findings) {
  constexpr size_t kMostListed = 5;
  size_t count = 0;
  for (const v1::RequestSummary& request : step.requests()) {
    if (!HasFailed(request) || ++count > kMostListed) continue;
    const std::string result = request.failure().empty() ? absl::StrCat(request.status()) : request.failure();
    findings.push_back({step.index(), "failed_request",
                        absl::StrCat("request ", request.number() == 0 ? "" : absl::StrCat(request.number(), " "),
                                     "failed: ", request.method(), " ", Shorten(request.url(), 200), " → ", result)});
  }
  if (count > kMostListed) absl::StrAppend(&findings.back().message, ", and ", count - kMostListed, " more");
}

// Whether nothing but the picture can have changed.
bool IsSilent(const v1::Step& step, const v1::Step& before) {
  return step.url() == before.url() && step.logs().empty() && step.events().empty() && step.requests().empty();
}

// Whether a region, in device pixels, lies on an element or its focus ring.
bool LiesOn(const v1::Rect& region, const v1::Rect& box, double scale) {
  constexpr double kRing = 6;
  return region.x() >= (box.x() - kRing) * scale &&
         region.x() + region.width() <= (box.x() + box.width() + kRing) * scale &&
         region.y() >= (box.y() - kRing) * scale &&
         region.y() + region.height() <= (box.y() + box.height() + kRing) * scale;
}

// Whether the pictures differ only as any click explains: in the colours of this element and of the one hit before, and
// on the control that lost the focus.
bool OnlyHovered(const Recording& recording, const v1::Step& step, const v1::Step& before, const v1::Element& earlier) {
  const absl::StatusOr<v1::Comparison> comparison =
      CompareImages(recording.ReadBlob(before.screenshot().blob_id()).value_or(""),
                    recording.ReadBlob(step.screenshot().blob_id()).value_or(""));
  const double scale = step.screenshot().width() / std::max(1.0, static_cast<double>(step.viewport().width()));
  // A click on a control may rightly change the field that had the focus.
  const bool is_inert =
      !step.element().interactive() || step.element().tag() == "body" || step.element().tag() == "html";
  return comparison.ok() && std::ranges::all_of(comparison->regions(), [&](const v1::Region& region) {
           if (step.element().has_focus_box() && is_inert && LiesOn(region.box(), step.element().focus_box(), scale))
             return true;
           return region.kind() == v1::REGION_KIND_RECOLORED &&
                  (LiesOn(region.box(), step.element().box(), scale) || LiesOn(region.box(), earlier.box(), scale));
         });
}

void FindIdleInput(const Recording& recording, const v1::Step& step, const v1::Step& before, const v1::Element& earlier,
                   std::vector<Finding>& findings) {
  const v1::Action& action = step.action();
  if (step.has_error() || !IsSilent(step, before)) return;
  const bool same_picture = step.screenshot().blob_id() == before.screenshot().blob_id();
  const auto add = [&](const char* kind, const std::string& message) {
    findings.push_back({step.index(), kind, message});
  };
  if (action.has_type() && same_picture) add("changed_nothing", "typing changed nothing: no field may have the focus");
  if ((action.has_scroll_down() || action.has_scroll_up()) && same_picture)
    add("changed_nothing", "the scroll changed nothing");
  if (!action.has_click()) return;

  const std::string& tag = step.element().tag();
  // All that a click on a field need do is give it the focus.
  if (tag == "input" || tag == "textarea" || tag == "label") return;
  if (tag.empty() || tag == "html" || tag == "body") {
    if (same_picture || OnlyHovered(recording, step, before, earlier))
      add("hit_nothing", "the click hit nothing but the page's background");
  } else if (same_picture || OnlyHovered(recording, step, before, earlier)) {
    if (step.element().interactive()) {
      add("changed_nothing",
          absl::StrCat("the click on ", DescribeElement(step), " changed nothing", same_picture ? "" : " but colours"));
    } else {
      add("hit_nothing", absl::StrCat("the click hit nothing clickable, only ", DescribeElement(step)));
    }
  }
}

}  // namespace

std::vector<Finding> Inspect(const Recording& recording) {
  std::vector<Finding> findings;
  FindFirstLog(recording, v1::LOG_SOURCE_PAGE_ERROR, "page_error", "page error", findings);
  FindFirstLog(recording, v1::LOG_SOURCE_CONSOLE, "console_error", "console error", findings);
  const v1::Step* before = nullptr;
  const v1::Element* earlier = &v1::Element::default_instance();
  for (const v1::Step& step : recording.steps()) {
    if (step.has_error())
      findings.push_back({step.index(), "step_error", "the action failed: " + OneLine(step.error().message())});
    FindFailedRequests(step, findings);
    if (before != nullptr) FindIdleInput(recording, step, *before, *earlier, findings);
    before = &step;
    if (step.has_element()) earlier = &step.element();
  }
  for (const Loop& loop : FindLoops(recording.steps())) {
    const v1::Step& first = recording.steps()[loop.first];
    const std::string what =
        loop.period == 1 ? Describe(first.action()) : absl::StrCat("the same ", loop.period, " actions");
    findings.push_back(
        {first.index(), "loop",
         absl::StrCat("a loop: ", what, " repeated ", loop.repeats, " times, to step ",
                      first.index() + loop.period * loop.repeats - 1, loop.is_stuck ? ", with no progress" : "")});
  }
  if (const auto& running = recording.running()) {
    findings.push_back({running->index(), "unfinished", "the run ends during " + Describe(running->action())});
  }
  std::ranges::stable_sort(findings, {}, &Finding::step);
  return findings;
}

std::vector<std::string> Overview(const Recording& recording, const std::vector<Finding>& findings) {
  std::vector<std::string> lines;
  const v1::Step* before = nullptr;
  for (const v1::Step& step : recording.steps()) {
    const bool is_suspect = std::ranges::count(findings, step.index(), &Finding::step) > 0;
    lines.push_back(absl::StrFormat("%c %3d  %-34s  %s", is_suspect ? '!' : ' ', step.index(), Describe(step.action()),
                                    DescribeEffect(step, before)));
    absl::StripTrailingAsciiWhitespace(&lines.back());
    before = &step;
  }
  lines.emplace_back(findings.empty() ? "\nNo sign of trouble." : "\nLikely trouble:");
  for (const Finding& finding : findings) lines.push_back(absl::StrCat("  step ", finding.step, ": ", finding.message));
  return lines;
}

std::string DescribeElement(const v1::Step& step) {
  const v1::Element& element = step.element();
  const std::string name = Shorten(element.selector().empty() ? element.tag() : element.selector(), 60);
  const bool is_page = element.tag() == "html" || element.tag() == "body";
  return element.text().empty() || is_page ? name
                                           : absl::StrCat(name, " \"", OneLine(Shorten(element.text(), 30)), "\"");
}

std::string DescribeEffect(const v1::Step& step, const v1::Step* before) {
  std::vector<std::string> parts;
  if (step.action().click().target().has_point() && step.has_element()) parts.push_back("on " + DescribeElement(step));
  if (before != nullptr && !step.action().has_close() && step.url() != before->url())
    parts.push_back("→ " + Shorten(step.url(), 80));
  if (!step.logs().empty()) parts.push_back(CountOf(step.logs_size(), "log"));
  if (!step.requests().empty()) parts.push_back(CountOf(step.requests_size(), "request"));
  if (!step.events().empty()) parts.push_back(CountOf(step.events_size(), "event"));
  if (step.has_error()) parts.emplace_back("failed");
  return absl::StrJoin(parts, ", ");
}

}  // namespace retake
