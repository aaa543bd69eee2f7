#include "check/step_choice.h"

#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <absl/strings/strip.h>

#include "base/text.h"
#include "check/summary.h"

namespace retake {
namespace {

bool IsCalled(const v1::StepResult& step, absl::string_view word) {
  const bool by_number = absl::ConsumePrefix(&word, "number:");
  const bool by_name = !by_number && absl::ConsumePrefix(&word, "name:");
  uint32_t index = 0;
  return (!by_name && absl::SimpleAtoi(word, &index) && index == step.index()) ||
         (!by_number && !word.empty() && absl::EqualsIgnoreCase(word, step.name()));
}

absl::Status ChooseStep(const std::vector<const v1::RunResult*>& runs, const std::string& word, StepChoice& choice) {
  const std::string option = "--step " + ShellWord(word);
  std::map<const v1::RunResult*, uint32_t> found;
  std::set<std::string> failed_flows;
  for (const v1::RunResult* run : runs) {
    for (const v1::StepResult& step : run->steps()) {
      if (!IsCalled(step, word)) continue;
      if (const auto [other, only] = found.emplace(run, step.index()); !only) {
        return absl::InvalidArgumentError(
            absl::StrCat(option, " fits steps ", other->second, " and ", step.index(), " of ", run->flow().path(),
                         "; write --step number:", other->second, " or --step number:", step.index()));
      }
      if (Failed(step.outcome())) failed_flows.insert(run->flow().path());
    }
  }
  if (found.empty()) return absl::NotFoundError(absl::StrCat("the check has no step ", word));
  if (failed_flows.size() > 1) {
    return absl::InvalidArgumentError(absl::StrCat(
        option, " fits a step of ", failed_flows.size(), " flows (", Shorten(absl::StrJoin(failed_flows, ", "), 200),
        "); name one, as in `retake approve ", ShellWord(*failed_flows.begin()), " ", option, "`"));
  }
  for (const auto& [run, index] : found) {
    if (failed_flows.empty() || failed_flows.contains(run->flow().path())) choice[run].insert(index);
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<StepChoice> ChooseSteps(const std::vector<const v1::RunResult*>& runs,
                                       const std::vector<std::string>& words) {
  StepChoice choice;
  for (const std::string& word : words) RETURN_IF_ERROR(ChooseStep(runs, word, choice));
  return choice;
}

}  // namespace retake
