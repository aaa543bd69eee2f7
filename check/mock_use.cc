#include "check/mock_use.h"

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <utility>

#include <absl/strings/str_cat.h>

namespace retake {
namespace {

// A run that did not reach its end may have come to use it.
bool LeftUnused(const Flow& flow, const std::string& request, const v1::RunResult& result) {
  if (result.steps().empty() || !result.steps().rbegin()->step().action().has_close()) return false;
  int64_t reports = 0;
  int64_t launches = 0;
  for (const v1::StepResult& step : result.steps()) {
    launches += step.step().action().has_launch() ? 1 : 0;
    reports += std::ranges::count_if(step.step().events(), [&](const v1::Event& event) {
      return event.kind() == v1::EVENT_KIND_UNUSED_MOCK && event.url() == request;
    });
  }
  const bool is_in_every_launch = std::ranges::count(flow.settings.mocks(), request, &v1::Mock::request) > 0;
  return reports >= (is_in_every_launch ? launches : 1);
}

}  // namespace

void WarnOfUnusedMocks(const std::vector<SuiteRun>& runs, v1::Results& results) {
  // Each by its place and its request.
  using Written = std::pair<std::string, std::string>;
  std::map<Written, int> first_runs;
  std::set<Written> maybe_used;
  for (int i = 0; i < results.runs_size(); ++i) {
    if (!runs[i].fault.ok()) continue;
    for (const auto& [request, place] : runs[i].flow->mock_places) {
      first_runs.emplace(Written(place, request), i);
      if (!LeftUnused(*runs[i].flow, request, results.runs(i))) maybe_used.emplace(place, request);
    }
  }
  for (const auto& [mock, run] : first_runs) {
    if (!maybe_used.contains(mock))
      results.mutable_runs(run)->add_warnings(
          absl::StrCat(mock.first, ": no request of this check used the mock of ", mock.second));
  }
}

}  // namespace retake
