#include "replay/recorded_flow.h"

#include <algorithm>

#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/strip.h>

#include "replay/inspect.h"
#include "replay/replay.h"

namespace retake {
namespace {

void DropDefaults(v1::Settings& settings) {
  if (settings.scale_factor() == 1) settings.clear_scale_factor();
  if (settings.color_scheme() == v1::COLOR_SCHEME_LIGHT) settings.clear_color_scheme();
  if (settings.locale() == "en-US") settings.clear_locale();
  if (settings.time_zone() == "UTC") settings.clear_time_zone();
  if (settings.clock() == v1::CLOCK_VIRTUAL) settings.clear_clock();
  if (settings.step_timeout_ms() == 30'000) settings.clear_step_timeout_ms();
  if (settings.unresponsive_timeout_ms() == 15'000) settings.clear_unresponsive_timeout_ms();
  if (settings.dialogs().ByteSizeLong() == 0) settings.clear_dialogs();
  // A transcript has their names alone.
  settings.clear_extra_headers();

  v1::Settling& settling = *settings.mutable_settling();
  settling.clear_version();
  if (settling.quiet_ms() == 500) settling.clear_quiet_ms();
  if (settling.limit_ms() == 3'000) settling.clear_limit_ms();
  if (settling.response_wait_ms() == 5'000) settling.clear_response_wait_ms();
  if (settling.document_wait_ms() == 30'000) settling.clear_document_wait_ms();
  if (!settling.disabled()) settling.clear_disabled();
  if (settling.ByteSizeLong() == 0) settings.clear_settling();
}

// Returns whether the action opens a page of a served folder. If `relative`, takes the origin from its URL.
bool OpensServedPage(v1::Action& action, bool relative) {
  if (!action.has_launch() && !action.has_navigate()) return false;
  std::string& url =
      *(action.has_launch() ? action.mutable_launch()->mutable_url() : action.mutable_navigate()->mutable_url());
  if (!absl::StartsWith(url + "/", absl::StrCat(kServedOrigin, "/"))) return false;
  if (relative) url = absl::StrCat("/", absl::StripPrefix(absl::StripPrefix(url, kServedOrigin), "/"));
  return true;
}

void WarnOfLostSettings(const v1::Step& step, std::vector<std::string>& warnings) {
  const v1::Settings& settings = step.action().launch().settings();
  for (const v1::HttpHeader& header : settings.extra_headers()) {
    warnings.push_back(absl::StrCat("step ", step.index(), ": the transcript lacks the value of the header ",
                                    header.name(), ", so the flow does not send it"));
  }
  if (std::ranges::any_of(settings.storage_state().cookies(), &v1::Cookie::http_only)) {
    warnings.push_back(absl::StrCat("step ", step.index(), ": the values of HttpOnly cookies are stand-ins"));
  }
}

}  // namespace

Flow FlowOfSteps(std::vector<FlowStep> steps) {
  Flow flow{.steps = std::move(steps)};
  std::vector<v1::Launch*> launches;
  for (FlowStep& step : flow.steps) {
    if (!step.action.has_launch()) continue;
    DropDefaults(*launches.emplace_back(step.action.mutable_launch())->mutable_settings());
  }
  const auto is_as_first = [&](const v1::Launch* launch) {
    return launch->settings().SerializeAsString() == launches.front()->settings().SerializeAsString();
  };
  if (!launches.empty() && std::ranges::all_of(launches, is_as_first)) {
    flow.settings = launches.front()->settings();
    for (v1::Launch* launch : launches) launch->clear_settings();
  }
  return flow;
}

absl::StatusOr<FlowStep> RecordedFlowStep(const Recording& recording, const v1::Step& step) {
  FlowStep flow_step;
  ASSIGN_OR_RETURN(flow_step.action, RecordedAction(recording, step));
  if (flow_step.action.kind_case() == v1::Action::KIND_NOT_SET) {
    return absl::UnimplementedError(
        absl::StrCat("step ", step.index(), " has an action that this version does not know"));
  }
  if (flow_step.action.has_close()) flow_step.action.mutable_close()->clear_reason();
  if (step.action().click().target().has_point()) flow_step.comment = DescribeElement(step);
  return flow_step;
}

absl::StatusOr<ExportedFlow> ExportFlow(const Recording& recording, const std::filesystem::path& serve) {
  std::vector<v1::Step> recorded = recording.steps();
  if (const auto& running = recording.running()) {
    recorded.emplace_back().set_index(running->index());
    *recorded.back().mutable_action() = running->action();
  }
  if (!recorded.empty() && recorded.back().action().has_close()) recorded.pop_back();
  if (recorded.empty()) return absl::InvalidArgumentError(absl::StrCat(recording.path().string(), " has no step"));

  ExportedFlow exported;
  std::vector<FlowStep> steps;
  bool is_served = false;
  int secrets = 0;
  for (const v1::Step& step : recorded) {
    ASSIGN_OR_RETURN(FlowStep flow_step, RecordedFlowStep(recording, step));
    is_served = OpensServedPage(flow_step.action, /*relative=*/!serve.empty()) || is_served;
    WarnOfLostSettings(step, exported.warnings);
    if (step.action().type().secret() || step.action().fill().secret()) {
      flow_step.secret_variable = absl::StrCat("SECRET_", ++secrets);
      exported.warnings.push_back(
          absl::StrCat("step ", step.index(), " enters a secret: set ", flow_step.secret_variable, " to it"));
    }
    steps.push_back(std::move(flow_step));
  }

  Flow& flow = exported.flow = FlowOfSteps(std::move(steps));
  flow.comment = absl::StrCat("Exported from ", recording.path().filename().string(), ".");
  flow.serve = serve;
  if (is_served && serve.empty()) {
    flow.responses = recording.path();
    exported.warnings.emplace_back(
        "the run used a served folder. Name it with --serve; for now the flow takes its pages from the transcript");
  }
  return exported;
}

}  // namespace retake
