#include "flow/import/start.h"

#include <algorithm>

#include <absl/strings/str_cat.h>

#include "harness/actions/table.h"
#include "harness/actions/validate.h"
#include "harness/actions/vocabulary.h"
#include "recorder/describe.h"

namespace retake::import {
namespace {

// Such as "http://localhost:3000".
std::string OriginPart(absl::string_view url) {
  const size_t scheme_end = url.find("://");
  return std::string(
      url.substr(0, url.find_first_of("/?#", scheme_end == absl::string_view::npos ? 0 : scheme_end + 3)));
}

void MoveOrigin(Draft& draft, const std::string& from, const std::string& to) {
  for (DraftStep& drafted : draft.steps) {
    v1::Action& action = drafted.step.action;
    if (!action.has_launch() && !action.has_navigate()) continue;
    std::string& url =
        *(action.has_launch() ? action.mutable_launch()->mutable_url() : action.mutable_navigate()->mutable_url());
    if (OriginPart(url) == from) url.replace(0, from.size(), to);
  }
}

}  // namespace

absl::Status BeginWithLaunch(Draft& draft, absl::string_view url) {
  // A path is on whatever site the flow is given.
  if (!url.empty() && url[0] != '/')
    RETURN_IF_ERROR(WithContext(ValidateAction(make::Launch(url), draft.settings.viewport()), "--url"));
  const auto first = std::ranges::find_if(
      draft.steps, [](const DraftStep& drafted) { return HasAction(drafted) && !OnlyLooks(drafted.step.action); });
  v1::Action none;
  v1::Action& action = first == draft.steps.end() ? none : first->step.action;

  if (action.has_navigate() && url.empty() && draft.start_url.empty()) action = make::Launch(action.navigate().url());
  if (!action.has_launch()) {
    if (url.empty()) url = draft.start_url;
    if (url.empty()) {
      return absl::InvalidArgumentError(
          absl::StrCat("this run (", draft.format, ") does not say which page it starts on. Give that with --url"));
    }
    draft.steps.insert(draft.steps.begin(),
                       {.step = {.action = make::Launch(url)}, .picture = std::move(draft.first_picture)});
    return absl::OkStatus();
  }

  if (!url.empty()) {
    MoveOrigin(draft, OriginPart(action.launch().url()), OriginPart(url));
    action.mutable_launch()->set_url(std::string(url));
  }
  for (auto early = draft.steps.begin(); early != first; ++early) {
    if (!HasAction(*early)) continue;
    early->problem = absl::StrCat(Describe(early->step.action), ": no page is open yet");
    early->step.action.Clear();
  }
  return absl::OkStatus();
}

}  // namespace retake::import
