#include "flow/resolve.h"

#include <algorithm>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/strip.h>

#include "flow/secret_variables.h"
#include "harness/actions/devices.h"

namespace retake {
namespace {

std::string ResolveUrl(absl::string_view url, absl::string_view base_url) {
  url = absl::StripAsciiWhitespace(url);
  // A colon before the path ends a scheme, or begins a port.
  const bool whole = absl::StrContains(url.substr(0, url.find_first_of("/?#")), ':');
  if (whole || base_url.empty()) return std::string(url);
  return absl::StrCat(absl::StripSuffix(base_url, "/"), "/", absl::StripPrefix(absl::StripPrefix(url, "./"), "/"));
}

template <typename Input>
void EnterSecret(Input& input, absl::string_view secret) {
  input.set_text(std::string(secret));
  input.set_secret(true);
}

}  // namespace

v1::Action ResolveAction(const Flow& flow, const FlowStep& step, absl::string_view base_url, absl::string_view secret) {
  v1::Action action = step.action;
  if (action.has_launch()) {
    v1::Launch& launch = *action.mutable_launch();
    launch.set_url(ResolveUrl(launch.url(), base_url));
    *launch.mutable_settings() = flow.settings;
    launch.mutable_settings()->MergeFrom(WithDevice(step.action.launch().settings()));
    auto& mocks = *launch.mutable_settings()->mutable_mocks();
    std::rotate(mocks.pointer_begin(), mocks.pointer_begin() + flow.settings.mocks_size(), mocks.pointer_end());
    if (!SecretVariableOf(flow, step).empty())
      launch.mutable_settings()->mutable_credentials()->set_password(std::string(secret));
  } else if (action.has_navigate() && !action.navigate().url().empty()) {
    action.mutable_navigate()->set_url(ResolveUrl(action.navigate().url(), base_url));
  } else if (action.has_type() && !step.secret_variable.empty()) {
    EnterSecret(*action.mutable_type(), secret);
  } else if (action.has_fill() && !step.secret_variable.empty()) {
    EnterSecret(*action.mutable_fill(), secret);
  }
  return action;
}

std::string PlaceOf(const Flow& flow, size_t position) {
  const FlowStep& step = flow.steps[position];
  if (step.line == 0) return flow.path.empty() ? absl::StrCat("step ", position + 1) : flow.path.string();
  return absl::StrCat(flow.path.string(), ":", step.line, step.included_from.empty() ? "" : ": ", step.included_from);
}

}  // namespace retake
