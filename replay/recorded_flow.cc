#include "replay/recorded_flow.h"

#include <algorithm>

#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/strip.h>
#include <google/protobuf/util/message_differencer.h>

#include "flow/secret_variables.h"
#include "recorder/action_fields.h"
#include "recorder/stand_in.h"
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

// A model's steps accept only the dialogs that it had seen. Where a plain policy gives the same answers, a flow has
// that.
void SimplifyDialogs(const v1::Step& step, v1::Action& action) {
  if (action.has_dialogs() && action.launch().settings().dialogs().only_listed())
    action.mutable_launch()->mutable_settings()->clear_dialogs();
  if (!action.dialogs().only_listed()) return;
  const auto has_dialog = [&](bool dismissed) {
    return std::ranges::any_of(step.events(), [&](const v1::Event& event) {
      return event.kind() == v1::EVENT_KIND_DIALOG && event.dismissed() == dismissed;
    });
  };
  if (has_dialog(true) && has_dialog(false)) return;
  v1::DialogPolicy& policy = *action.mutable_dialogs();
  policy.clear_only_listed();
  policy.clear_questions();
  policy.set_dismiss(has_dialog(true));
  if (policy.ByteSizeLong() == 0) action.clear_dialogs();
}

// Returns whether the action opens a page of a served folder. If `relative`, takes the origin from its URL.
bool OpensServedPage(v1::Action& action, bool relative) {
  if (UrlOf(action) == nullptr) return false;
  std::string& url = *UrlOf(action);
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
  if (settings.has_storage_state()) {
    warnings.push_back(absl::StrCat("step ", step.index(),
                                    ": its storage state lacks HttpOnly cookies and has stand-ins for "
                                    "tokens; to be logged in, give the flow a `storage_state` or a `login`"));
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
  const auto has_password = [](const FlowStep& step) {
    return step.action.has_launch() && !step.secret_variable.empty();
  };
  const auto first_launch =
      std::ranges::find_if(flow.steps, [](const FlowStep& step) { return step.action.has_launch(); });
  const auto has_other_password = [&](const FlowStep& step) {
    return has_password(step) && step.secret_variable != first_launch->secret_variable;
  };
  const auto is_as_first = [&](const v1::Launch* launch) {
    return google::protobuf::util::MessageDifferencer::Equals(launch->settings(), launches.front()->settings());
  };
  if (!launches.empty() && std::ranges::all_of(launches, is_as_first) &&
      std::ranges::none_of(flow.steps, has_other_password)) {
    flow.password_variable = first_launch->secret_variable;
    for (FlowStep& step : flow.steps) {
      if (has_password(step)) step.secret_variable.clear();
    }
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
  flow_step.action.clear_with_outline();
  if (flow_step.action.has_launch()) flow_step.action.mutable_launch()->mutable_settings()->clear_outlines();
  SimplifyDialogs(step, flow_step.action);
  UseDurableTargets(flow_step.action, /*only_for_refs=*/false);
  if (flow_step.action.click().target().has_point()) flow_step.comment = DescribeElement(step);
  return flow_step;
}

std::vector<FlowStep> WithSecretVariables(FlowStep step) {
  const auto places = std::move(*step.action.mutable_stand_ins());
  step.action.clear_stand_ins();
  if (places.empty() || EnteredText(step.action) == nullptr) return {std::move(step)};
  const std::string text = std::exchange(*EnteredText(step.action), "");
  if (step.action.has_type() || step.action.has_press()) step.action.mutable_type()->clear_secret();
  if (step.action.has_fill()) step.action.mutable_fill()->clear_secret();
  std::vector<FlowStep> parts;
  const auto add = [&](const std::string& plain, std::string variable) {
    FlowStep& part = parts.emplace_back(step);
    *EnteredText(part.action) = plain;
    part.secret_variable = std::move(variable);
    // What follows goes to the same field.
    step.action.mutable_type();
    step.comment.clear();
  };
  size_t done = 0;
  for (const v1::StandIn& place : places) {
    if (place.offset() < done || place.offset() + size_t{place.size()} > text.size()) continue;
    if (place.offset() > done) add(text.substr(done, place.offset() - done), "");
    add("", SecretVariable(place.number()));
    done = place.offset() + place.size();
  }
  if (done < text.size()) add(text.substr(done), "");
  return parts;
}

absl::StatusOr<ExportedFlow> ExportFlow(const Recording& recording, const std::filesystem::path& serve,
                                        bool without_failed_steps) {
  std::vector<v1::Step> recorded = recording.steps();
  ExportedFlow exported;
  if (std::optional<v1::StepStart> running = recording.running(); running && !running->action().has_launch() &&
                                                                  EnteredText(*running->mutable_action()) != nullptr &&
                                                                  EnteredText(*running->mutable_action())->empty()) {
    exported.warnings.push_back(absl::StrCat("step ", running->index(), " did not end, so its text was not recorded"));
  } else if (running) {
    recorded.emplace_back().set_index(running->index());
    *recorded.back().mutable_action() = running->action();
  }
  if (!recorded.empty() && recorded.back().action().has_close()) recorded.pop_back();
  if (recorded.empty()) return absl::InvalidArgumentError(absl::StrCat(recording.path().string(), " has no step"));

  std::vector<FlowStep> steps;
  bool is_served = false;
  for (const v1::Step& step : recorded) {
    ASSIGN_OR_RETURN(FlowStep flow_step, RecordedFlowStep(recording, step));
    // An outline was only a look at the page.
    if (step.action().has_outline()) continue;
    const bool has_ref = !UseDurableTargets(flow_step.action, /*only_for_refs=*/true);
    if (has_ref || (without_failed_steps && step.has_error() && !step.action().has_launch())) {
      exported.warnings.push_back(absl::StrCat("step ", step.index(), " is left out: ",
                                               step.has_error() ? "it failed" : "nothing but a ref names its element"));
      continue;
    }
    is_served = OpensServedPage(flow_step.action, /*relative=*/!serve.empty()) || is_served;
    WarnOfLostSettings(step, exported.warnings);
    for (FlowStep& part : WithSecretVariables(std::move(flow_step))) {
      if (!part.secret_variable.empty()) {
        exported.warnings.push_back(
            absl::StrCat("step ", step.index(), " enters a secret: set ", part.secret_variable, " to it"));
      }
      steps.push_back(std::move(part));
    }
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
