#include "check/check.h"

#include <atomic>
#include <mutex>
#include <thread>

#include <absl/time/clock.h>

#include "check/check_run.h"
#include "check/folder_lock.h"
#include "check/golden_state.h"
#include "check/manifest.h"
#include "check/mock_use.h"
#include "check/results_folder.h"
#include "check/shard.h"
#include "check/shard_inputs.h"
#include "check/transaction.h"
#include "check/unused.h"
#include "harness/session/browser_pool.h"

namespace retake {
namespace {

absl::Status RecoverGoldens(const std::vector<SuiteRun>& suite, const std::stop_token& stop) {
  std::vector<std::filesystem::path> folders;
  for (const SuiteRun& run : suite) {
    if (Transaction::IsUnfinished(GoldenFolder(run.path))) folders.push_back(GoldenFolder(run.path));
  }
  return LockGoldens(folders, stop).status();
}

std::vector<v1::RunResult> CheckInParallel(const std::vector<SuiteRun>& suite, const CheckOptions& options,
                                           FlowPlanner& planner) {
  Machine machine;
  std::vector<v1::RunResult> results(suite.size());
  std::atomic<size_t> next = 0;
  std::mutex mutex;  // Guards `done` and the calls of on_run.
  size_t done = 0;
  const auto work = [&] {
    BrowserPool pool(BrowserPool::kRecycled);
    for (size_t i = next++; i < suite.size(); i = next++) {
      // Before the run, so that an approval during it makes these results the older. CheckRun reports a failure.
      const GoldenState seen = suite[i].fault.ok() ? ReadGoldenState(suite[i]).value_or(GoldenState()) : GoldenState();
      results[i] = CheckRun(suite[i], options, planner, machine, &pool);
      if (results[i].skip_reason().empty()) NoteGoldenState(seen, *results[i].mutable_flow());
      const std::lock_guard lock(mutex);
      if (options.on_run) options.on_run(results[i], ++done, suite.size());
    }
  };
  std::vector<std::jthread> workers(std::min<size_t>(options.jobs, suite.size()));
  for (std::jthread& worker : workers) worker = std::jthread(work);
  workers.clear();
  return results;
}

}  // namespace

absl::StatusOr<v1::Results> Check(const CheckOptions& options) {
  const absl::Time start = absl::Now();
  FlowPlanner planner(options.session, options.base_url);
  ASSIGN_OR_RETURN(const std::vector<SuiteRun> suite, ReadSuite(options.paths, planner, options.variables));
  if (suite.size() == 1) RETURN_IF_ERROR(suite[0].fault);
  RETURN_IF_ERROR(RecoverGoldens(suite, options.stop));

  v1::Results results;
  for (const std::filesystem::path& file : UnusedGoldens(options.paths, suite)) results.add_unused_goldens(file);
  std::vector<SuiteRun> runs = suite;
  RETURN_IF_ERROR(FilterRuns(options.filter, options.out, runs));
  if (runs.empty()) return v1::Results();
  if (options.shard) {
    TakeShard(*results.mutable_shard() = *options.shard, runs);
    NoteShardInputs(suite, options.base_url, *results.mutable_shard());
  }

  ASSIGN_OR_RETURN(const Descriptor lock, TakeResultsFolder(options.out));
  for (v1::RunResult& run : CheckInParallel(runs, options, planner)) *results.add_runs() = std::move(run);
  WarnOfUnusedMocks(runs, results);
  if (options.shard) NoteShardRequests(suite, options.base_url, results);
  results.set_duration_ms(absl::ToDoubleMilliseconds(absl::Now() - start));
  RETURN_IF_ERROR(WriteResults(results, options.out));
  return results;
}

}  // namespace retake
