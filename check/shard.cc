#include "check/shard.h"

#include <cstdlib>
#include <optional>

#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>

#include "recorder/format.h"

namespace retake {
namespace {

std::optional<int64_t> ShardNumber(absl::string_view text) {
  uint32_t number = 0;
  return absl::SimpleAtoi(text, &number) ? std::optional<int64_t>(number) : std::nullopt;
}

std::optional<int64_t> NumberVariable(const char* name) {
  return ShardNumber(absl::NullSafeStringView(std::getenv(name)));
}

// The task's place in its array or Job, from 1. An array also gives `count`.
absl::StatusOr<int64_t> IndexFromScheduler(std::optional<int64_t>& count) {
  if (const std::optional<int64_t> task = NumberVariable("SLURM_ARRAY_TASK_ID")) {
    const int64_t first = NumberVariable("SLURM_ARRAY_TASK_MIN").value_or(0);
    const int64_t span = NumberVariable("SLURM_ARRAY_TASK_MAX").value_or(0) - first;
    const int64_t tasks = NumberVariable("SLURM_ARRAY_TASK_COUNT").value_or(0);
    const int64_t step = std::max<int64_t>(1, NumberVariable("SLURM_ARRAY_TASK_STEP").value_or(1));
    if (span != (tasks - 1) * step)
      return absl::InvalidArgumentError("the job array has gaps; use a range such as 1-4");
    if (count && *count != tasks) return absl::InvalidArgumentError(absl::StrCat("the job array's size is ", tasks));
    count = tasks;
    return (*task - first) / step + 1;
  }
  const std::optional<int64_t> index = NumberVariable("JOB_COMPLETION_INDEX");
  if (!index) return absl::InvalidArgumentError("neither SLURM_ARRAY_TASK_ID nor JOB_COMPLETION_INDEX is set");
  if (!count) return absl::InvalidArgumentError("a Job does not tell its size; give its completions, as in auto/4");
  return *index + 1;
}

}  // namespace

absl::StatusOr<v1::Shard> ParseShard(absl::string_view text) {
  const std::string context = absl::StrCat("--shard ", text);
  const std::pair<absl::string_view, absl::string_view> parts = absl::StrSplit(text, absl::MaxSplits('/', 1));
  std::optional<int64_t> index = ShardNumber(parts.first);
  std::optional<int64_t> count = ShardNumber(parts.second);
  if (absl::EqualsIgnoreCase(parts.first, "auto") && (count || !absl::StrContains(text, '/'))) {
    const absl::StatusOr<int64_t> scheduled = IndexFromScheduler(count);
    RETURN_IF_ERROR(WithContext(scheduled.status(), context));
    index = *scheduled;
  }
  if (!index || !count) return absl::InvalidArgumentError(context + ": expected I/N such as 2/4, auto, or auto/N");
  if (*index < 1 || *index > *count) {
    return absl::InvalidArgumentError(absl::StrCat(context, ": shard ", *index, " is not between 1 and ", *count));
  }
  v1::Shard shard;
  shard.set_index(*index);
  shard.set_count(*count);
  return shard;
}

void TakeShard(v1::Shard& shard, std::vector<SuiteRun>& suite) {
  std::string contents;
  std::vector<SuiteRun> taken;
  for (size_t i = 0; i < suite.size(); ++i) {
    absl::StrAppend(&contents, suite[i].stem, " ", suite[i].fingerprint, "\n");
    if (i % shard.count() == shard.index() - 1) taken.push_back(std::move(suite[i]));
  }
  shard.set_suite_fingerprint(BlobId(contents).substr(0, 16));
  suite = std::move(taken);
}

}  // namespace retake
