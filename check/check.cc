#include "check/check.h"

#include <atomic>
#include <mutex>
#include <thread>

#include <absl/time/clock.h>

#include "check/check_run.h"
#include "check/results_folder.h"
#include "check/shard.h"
#include "check/unused.h"
#include "harness/session/browser_pool.h"

namespace retake {
namespace {

std::vector<v1::RunResult> CheckInParallel(const std::vector<SuiteRun>& suite, const CheckOptions& options) {
  FlowPlanner planner(options.session, options.base_url);
  std::vector<v1::RunResult> results(suite.size());
  std::atomic<size_t> next = 0;
  std::mutex mutex;  // Guards `done` and the calls of on_run.
  size_t done = 0;
  const auto work = [&] {
    BrowserPool pool(BrowserPool::kRecycled);
    for (size_t i = next++; i < suite.size(); i = next++) {
      results[i] = CheckRun(suite[i], options, planner, &pool);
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
  ASSIGN_OR_RETURN(std::vector<SuiteRun> suite, ReadSuite(options.paths));
  if (suite.size() == 1) RETURN_IF_ERROR(suite[0].fault);

  v1::Results results;
  for (const std::filesystem::path& file : UnusedGoldens(options.paths, suite)) results.add_unused_goldens(file);
  if (options.shard) TakeShard(*results.mutable_shard() = *options.shard, suite);

  ASSIGN_OR_RETURN(const Descriptor lock, TakeResultsFolder(options.out));
  for (v1::RunResult& run : CheckInParallel(suite, options)) *results.add_runs() = std::move(run);
  results.set_duration_ms(absl::ToDoubleMilliseconds(absl::Now() - start));
  RETURN_IF_ERROR(WriteResults(results, options.out));
  return results;
}

}  // namespace retake
