// A recording from the Recorder panel of Chrome DevTools, in the schema of @puppeteer/replay.

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include <absl/strings/match.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/strip.h>

#include "flow/import/formats.h"
#include "flow/import/quotes.h"
#include "harness/actions/validate.h"
#include "harness/actions/vocabulary.h"

namespace retake::import {
namespace {

constexpr int kUnusable = 5;

// Reads "aria/NAME", with or without [role="ROLE"] after it. Anything else gives a target with no kind.
v1::Target ReadAriaSelector(absl::string_view name) {
  if (!absl::ConsumePrefix(&name, "aria/")) return {};
  const size_t at = name.rfind("[role=");
  const std::string role = at == absl::string_view::npos ? "" : LeadingQuote(name.substr(at + 6)).value_or("");
  name = name.substr(0, at);
  v1::Target by_role = ByRoleAndName(role, name);
  if (role != "generic" && ValidateAction(make::Hover(by_role), {}).ok()) return by_role;
  return name.empty() ? v1::Target() : make::ByText(name);
}

// One of a step's alternative selectors, and its rank: the lower, the more exactly Retake can follow it.
std::pair<int, v1::Target> ReadRecorderSelector(const Json& selector) {
  std::vector<absl::string_view> chain;
  for (const Json& part : selector.items()) chain.push_back(part.view());
  if (chain.empty()) chain.push_back(selector.view());

  absl::string_view last = chain.back();
  if (absl::ConsumePrefix(&last, "xpath/")) return {chain.size() == 1 ? 1 : 4, make::BySelector(last)};
  if (absl::ConsumePrefix(&last, "text/")) return {2, make::ByText(last)};
  if (absl::StartsWith(last, "aria/")) {
    v1::Target target = ReadAriaSelector(last);
    // An icon has no name of its own, and is inside what has.
    if (target.name().empty() && target.text().empty() && chain.size() > 1)
      target = ReadAriaSelector(chain[chain.size() - 2]);
    return {target.kind_case() == v1::Target::KIND_NOT_SET ? kUnusable : 3, target};
  }
  // In Retake a descendant combinator crosses into shadow roots.
  for (absl::string_view& part : chain) absl::ConsumePrefix(&part, "pierce/");
  return {last.empty() ? kUnusable : 0,
          make::BySelector(absl::StrReplaceAll(absl::StrJoin(chain, " "), {{">>>>", " "}, {">>>", " "}}))};
}

v1::Target RecorderTarget(Fields& step) {
  std::multimap<int, v1::Target> ranked;
  std::set<std::string> distinct;
  for (const Json& selector : step["selectors"].items()) {
    auto [rank, target] = ReadRecorderSelector(selector);
    const bool is_usable = rank != kUnusable && ValidateAction(make::Hover(target), {}).ok();
    if (is_usable && distinct.insert(target.SerializeAsString()).second) ranked.emplace(rank, std::move(target));
  }
  if (ranked.empty()) {
    step.Fail("it has no selector that Retake can follow");
    return {};
  }
  v1::Target best = ranked.extract(ranked.begin()).mapped();
  for (auto& [rank, target] : ranked) *best.add_alternatives() = std::move(target);
  return best;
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

void AddRecorderClick(int count, Fields& step, RunBuilder& run) {
  const v1::Action action = RecorderClick(count, step);
  const v1::Click& click = action.click();
  if (!step.Has("duration") || count > 1 || !action.has_click()) return run.Add(action);
  // The Recorder notes a duration only for a long press.
  v1::Action down = make::MouseDown(click.target(), click.button());
  down.mutable_settling()->set_disabled(true);
  v1::Action held = make::Wait(step.Number("duration") / 1000);
  held.mutable_settling()->set_disabled(true);
  for (const v1::Action& part : {down, held, make::MouseUp({}, click.button())}) run.Add(part);
}

void AddRecorderWait(Fields& step, RunBuilder& run) {
  const double count = step.Number("count", 1);
  const absl::string_view relation = step.Has("operator") ? step["operator"].view() : ">=";
  const bool wants_none = count == 0 && relation != ">=";
  const bool is_shown = step.Flag("visible", true) != wants_none;
  v1::Action action;
  v1::Expect& expect = *action.mutable_expect();
  if (relation == "==" && count >= 1 && count <= UINT32_MAX) expect.set_count(static_cast<uint32_t>(count));
  for (const auto& [name, value] : step["attributes"].members()) {
    v1::Attribute& attribute = *expect.add_attributes();
    attribute.set_name(name);
    attribute.set_value(value.text());
  }
  const bool expects = is_shown && expect.ByteSizeLong() > 0;
  const bool lacks = step.Has("properties") || (!expects && step.Has("attributes")) ||
                     (!wants_none && !(expects && expect.has_count()) && (count != 1 || relation != ">="));
  *expect.mutable_target() = RecorderTarget(step);
  run.Add(expects ? action : make::WaitFor(expect.target(), !is_shown));
  if (lacks) run.NoteDifference("waits for the element, and not for all of its count, properties and attributes");
}

void AddRecorderNetwork(Fields& step, RunBuilder& run) {
  // The Recorder writes "Offline" as a speed of zero, and no limit as -1.
  const double speed = step.Number("download", -1);
  const auto latency = static_cast<uint32_t>(std::clamp(step.Number("latency", 0), 0.0, 600'000.0));
  if (run.last() == nullptr) {
    run.draft().settings.set_offline(speed == 0);
    run.draft().settings.set_latency_ms(latency);
    if (speed > 0) step.Fail("the flow has its latency, and no limit on speed");
    return;
  }
  v1::Action action;
  action.mutable_network()->set_offline(speed == 0);
  action.mutable_network()->set_latency_ms(latency);
  run.Add(action);
  if (speed > 0) run.NoteDifference("sets the latency, and no limit on speed");
}

void SetRecorderViewport(Fields& step, RunBuilder& run) {
  const v1::Size size = step.Take(make::SizeOf(step.Number("width"), step.Number("height")));
  const double scale = step.Number("deviceScaleFactor", 1);
  if (!step.status().ok()) return;
  if (run.last() == nullptr && scale != 1 && scale >= 0.5 && scale <= 4) run.draft().settings.set_scale_factor(scale);
  if (run.last() == nullptr && step.Flag("hasTouch", false)) run.draft().settings.set_touch(true);
  if (step.Flag("isMobile", false)) run.Say("(recorded as a mobile device, which lays a page out by its viewport tag)");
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
  if (type == "click" || type == "doubleClick") return AddRecorderClick(type == "click" ? 1 : 2, step, run);
  if (type == "hover") return run.Add(make::Hover(RecorderTarget(step)));
  if (type == "change") return run.Add(make::Fill(RecorderTarget(step), step.Text("value")));
  if (type == "keyDown") return run.KeyDown(step.Text("key"));
  if (type == "keyUp") return run.KeyUp(step.Text("key"));
  if (type == "scroll") {
    return run.Add(make::ScrollTo(step.Has("selectors") ? RecorderTarget(step) : v1::Target(), step.Number("x", 0),
                                  step.Number("y", 0)));
  }
  if (type == "waitForElement") return AddRecorderWait(step, run);
  if (type == "waitForExpression") return run.Add(AwaitCondition(step.Text("expression")));
  if (type == "emulateNetworkConditions") return AddRecorderNetwork(step, run);
  step.Fail(kUnknownAction);
}

// A step names a popup by its URL at the time, so a new URL is the same popup unless the main page was used between.
class RecorderTabs {
 public:
  std::string IdOf(absl::string_view target) {
    if (target.empty() || target == kMain) return latest_ = kMain;
    return latest_ = ids_.emplace(target, latest_ == kMain ? std::string(target) : latest_).first->second;
  }

 private:
  static constexpr char kMain[] = "main";
  std::map<std::string, std::string> ids_;
  std::string latest_ = kMain;
};

}  // namespace

bool IsDevToolsRecording(const Json& document) {
  return std::ranges::any_of(document["steps"].items(), [](const Json& step) {
    return step["selectors"].exists() || step["type"].view() == "setViewport" || step["type"].view() == "navigate";
  });
}

void ReadDevToolsRecording(const Located& document, RunBuilder& run) {
  run.draft().format = "DevTools Recorder";
  run.draft().task = document.json["title"].text();
  RecorderTabs tabs;
  for (const Located& step : document["steps"].items()) {
    const std::string type = step.json["type"].text();
    run.Convert(step.place, type.empty() ? "a step" : type, step.json, [&](Fields& fields) {
      const std::string tab = tabs.IdOf(fields["target"].view());
      run.UseTab(tab);
      type == "close" ? run.CloseTab(tab) : AddRecorderStep(type, fields, run);
    });
  }
}

}  // namespace retake::import
