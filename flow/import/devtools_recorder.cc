// A recording from the Recorder panel of Chrome DevTools, in the schema of @puppeteer/replay.

#include <algorithm>
#include <cmath>

#include <absl/strings/match.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/strip.h>

#include "flow/import/formats.h"
#include "harness/actions/vocabulary.h"

namespace retake::import {
namespace {

// One of a step's alternative selectors, and its rank: the lower, the more exactly Retake can follow it.
std::pair<int, v1::Target> ReadRecorderSelector(const Json& selector) {
  std::vector<absl::string_view> chain;
  for (const Json& part : selector.items()) chain.push_back(part.view());
  if (chain.empty()) chain.push_back(selector.view());

  absl::string_view last = chain.back();
  if (absl::ConsumePrefix(&last, "xpath/")) return {chain.size() == 1 ? 1 : 4, make::BySelector(last)};
  if (absl::ConsumePrefix(&last, "text/")) return {2, make::ByText(last)};
  if (absl::ConsumePrefix(&last, "aria/")) {
    last = last.substr(0, last.rfind("[role="));
    // An icon has no name of its own, and is inside what has.
    absl::string_view holder = chain.front();
    if (last.empty() && absl::ConsumePrefix(&holder, "aria/")) last = holder.substr(0, holder.rfind("[role="));
    return {last.empty() ? 5 : 3, make::ByText(last)};
  }
  // In Retake a descendant combinator crosses into shadow roots.
  for (absl::string_view& part : chain) absl::ConsumePrefix(&part, "pierce/");
  return {last.empty() ? 5 : 0,
          make::BySelector(absl::StrReplaceAll(absl::StrJoin(chain, " "), {{">>>>", " "}, {">>>", " "}}))};
}

v1::Target RecorderTarget(Fields& step) {
  std::pair<int, v1::Target> best = {5, {}};
  for (const Json& selector : step["selectors"].items()) {
    if (auto candidate = ReadRecorderSelector(selector); candidate.first < best.first) best = std::move(candidate);
  }
  if (best.first == 5) step.Fail("it has no selector that Retake can follow");
  return best.second;
}

v1::Action RecorderClick(int count, Fields& step) {
  const absl::string_view button = step["button"].view();
  if (button == "back") return make::Back();
  if (button == "forward") return make::Forward();
  v1::Target target = RecorderTarget(step);
  if (target.has_selector() && step.Has("offsetX")) {
    *target.mutable_offset() = make::PointOf(std::floor(step.Number("offsetX")), std::floor(step.Number("offsetY")));
  }
  return make::Click(target,
                     button == "secondary"   ? v1::BUTTON_RIGHT
                     : button == "auxiliary" ? v1::BUTTON_MIDDLE
                                             : v1::BUTTON_UNSPECIFIED,
                     count);
}

void AddRecorderWait(Fields& step, RunBuilder& run) {
  const double count = step.Number("count", 1);
  const bool wants_none = count == 0 && step["operator"].exists() && step["operator"].view() != ">=";
  run.Add(make::WaitFor(RecorderTarget(step), step.Flag("visible", true) == wants_none));
  if (count > 1 || step.Has("properties") || step.Has("attributes")) {
    run.last()->problem = "waits for the element, and not for its count, properties or attributes";
  }
}

void SetRecorderViewport(Fields& step, RunBuilder& run) {
  const v1::Size size = step.Take(make::SizeOf(step.Number("width"), step.Number("height")));
  const double scale = step.Number("deviceScaleFactor", 1);
  if (!step.status().ok()) return;
  if (run.last() == nullptr && scale != 1 && scale >= 0.5 && scale <= 4) run.draft().settings.set_scale_factor(scale);
  if (step.Flag("isMobile", false) || step.Flag("hasTouch", false))
    run.Say("(recorded as a mobile device, with touch)");
  run.ChangeViewport(size);
}

void AddRecorderStep(absl::string_view type, Fields& step, RunBuilder& run) {
  if (type == "setViewport") return SetRecorderViewport(step, run);
  if (type == "navigate") {
    const std::string url = step.Text("url");
    // A recording that begins on an empty tab says so.
    if (absl::StartsWith(url, "chrome://")) return step.Fail("it opens one of Chrome's own pages");
    return run.Open(url);
  }
  if (type == "click" || type == "doubleClick") return run.Add(RecorderClick(type == "click" ? 1 : 2, step));
  if (type == "hover") return run.Add(make::Hover(RecorderTarget(step)));
  if (type == "change") return run.Add(make::Fill(RecorderTarget(step), step.Text("value")));
  if (type == "keyDown") return run.KeyDown(step.Text("key"));
  if (type == "keyUp") return run.KeyUp(step.Text("key"));
  if (type == "scroll") {
    return run.Add(make::ScrollTo(step.Has("selectors") ? RecorderTarget(step) : v1::Target(), step.Number("x", 0),
                                  step.Number("y", 0)));
  }
  if (type == "waitForElement") return AddRecorderWait(step, run);
  if (type == "close" && (!step.Has("target") || step["target"].view() == "main")) return run.Add(make::Close());
  step.Fail(type == "close" ? "Retake cannot close one tab" : kUnknownAction);
}

}  // namespace

bool IsDevToolsRecording(const Json& document) {
  return std::ranges::any_of(document["steps"].items(), [](const Json& step) {
    return step["selectors"].exists() || step["type"].view() == "setViewport" || step["type"].view() == "navigate";
  });
}

void ReadDevToolsRecording(const Located& document, RunBuilder& run) {
  run.draft().format = "DevTools Recorder";
  run.draft().task = document.json["title"].text();
  for (const Located& step : document["steps"].items()) {
    const std::string type = step.json["type"].text();
    run.Convert(step.place, type.empty() ? "a step" : type, step.json,
                [&](Fields& fields) { AddRecorderStep(type, fields, run); });
  }
}

}  // namespace retake::import
