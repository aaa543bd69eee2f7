#include "check/merge.h"

#include <map>

#include <absl/strings/str_cat.h>

#include "check/results_folder.h"
#include "check/shard_inputs.h"

namespace retake {
namespace {

struct ShardResults {
  std::filesystem::path folder;
  v1::Results results;
};

// The folders directly in `folder` that hold results, or else itself.
std::vector<std::filesystem::path> ShardFolders(const std::filesystem::path& folder, const std::filesystem::path& out) {
  std::vector<std::filesystem::path> found;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error)) {
    std::error_code ignored;
    if (std::filesystem::exists(entry->path() / kResultsName, ignored) &&
        !std::filesystem::equivalent(entry->path(), out, ignored)) {
      found.push_back(entry->path());
    }
  }
  if (found.empty()) found.push_back(folder);
  std::ranges::sort(found);
  return found;
}

absl::StatusOr<std::map<uint32_t, ShardResults>> ReadShards(const std::vector<std::filesystem::path>& folders,
                                                            const std::filesystem::path& out) {
  std::vector<std::filesystem::path> all;
  for (const std::filesystem::path& folder : folders)
    std::ranges::move(ShardFolders(folder, out), std::back_inserter(all));
  std::map<uint32_t, ShardResults> shards;
  for (const std::filesystem::path& folder : all) {
    const auto refuse = [&](const auto&... why) {
      return absl::InvalidArgumentError(absl::StrCat(folder.string(), ": ", why...));
    };
    ASSIGN_OR_RETURN(v1::Results results, ReadResults(folder));
    const v1::Shard shard = results.shard();
    if (shard.index() < 1 || shard.index() > shard.count())
      return refuse("its check ran without --shard, or is merged already");
    if (std::error_code ignored; std::filesystem::equivalent(folder, out, ignored)) {
      return refuse("a shard cannot be merged into its own folder; name another with --out");
    }
    if (!shards.empty()) {
      const ShardResults& other = shards.begin()->second;
      const v1::Shard& theirs = other.results.shard();
      if (theirs.count() != shard.count() || theirs.suite_fingerprint() != shard.suite_fingerprint()) {
        return refuse("its flows or its number of shards are not those of ", other.folder.string());
      }
    }
    const auto [entry, fresh] = shards.emplace(shard.index(), ShardResults{folder, std::move(results)});
    if (!fresh) return refuse("shard ", shard.index(), " is in ", entry->second.folder.string(), " too");
  }
  const uint32_t count = shards.empty() ? 1 : shards.begin()->second.results.shard().count();
  for (uint32_t index = 1; index <= count; ++index) {
    if (!shards.contains(index)) return absl::NotFoundError(absl::StrCat("shard ", index, "/", count, " is missing"));
  }
  return shards;
}

// Each pair is compared, since a shard knows only of the scripts and styles that its own runs loaded.
absl::Status RefuseStaleShards(const std::map<uint32_t, ShardResults>& shards) {
  std::multimap<double, const ShardResults*> by_age;
  for (const auto& [index, shard] : shards) by_age.emplace(shard.results.shard().started_ms(), &shard);
  for (auto older = by_age.begin(); older != by_age.end(); ++older) {
    for (auto newer = std::next(older); newer != by_age.end(); ++newer) {
      const v1::Shard& stale = older->second->results.shard();
      const std::string change = ChangeBetween(stale, newer->second->results.shard());
      if (change.empty()) continue;
      return absl::FailedPreconditionError(absl::StrCat(
          older->second->folder.string(), ": shard ", stale.index(), "/", stale.count(), " is stale: ", change,
          " between it and ", newer->second->folder.string(), "; check it again, or merge with --allow-stale"));
    }
  }
  return absl::OkStatus();
}

absl::Status CopyFiles(const v1::RunResult& run, const std::filesystem::path& from, const std::filesystem::path& to) {
  if (const std::filesystem::path transcript = run.transcript_path(); !transcript.empty())
    RETURN_IF_ERROR(ClaimRunFiles(to, RunFiles(transcript.stem())));
  for (const std::string& name : FilesOf(run)) {
    RETURN_IF_ERROR(MakeFolders((to / name).parent_path()));
    std::error_code error;
    std::filesystem::copy_file(from / name, to / name, std::filesystem::copy_options::overwrite_existing, error);
    RETURN_IF_ERROR(absl::ErrnoToStatus(error.value(), "copying " + (from / name).string()));
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<v1::Results> MergeResults(const std::vector<std::filesystem::path>& folders,
                                         const std::filesystem::path& out, bool allow_stale) {
  ASSIGN_OR_RETURN(auto shards, ReadShards(folders, out));
  if (!allow_stale) RETURN_IF_ERROR(RefuseStaleShards(shards));
  ASSIGN_OR_RETURN(const Descriptor lock, TakeResultsFolder(out));
  v1::Results merged;
  *merged.mutable_unused_goldens() = shards.at(1).results.unused_goldens();
  // Shards were dealt their runs in turn, and this gathers them back in the suite's order.
  std::map<std::pair<int, uint32_t>, v1::RunResult> runs;
  for (auto& [index, shard] : shards) {
    merged.set_duration_ms(std::max(merged.duration_ms(), shard.results.duration_ms()));
    for (int turn = 0; turn < shard.results.runs_size(); ++turn) {
      v1::RunResult& run = runs[{turn, index}] = std::move(*shard.results.mutable_runs(turn));
      RETURN_IF_ERROR(CopyFiles(run, shard.folder, out));
      SetCommands(out, run);
    }
  }
  for (auto& [place, run] : runs) *merged.add_runs() = std::move(run);
  RETURN_IF_ERROR(WriteResults(merged, out));
  for (const auto& [index, shard] : shards) {
    if (std::error_code ignored; equivalent(shard.folder / "..", out, ignored)) {
      RemoveResults(shard.folder);
      remove(shard.folder, ignored);  // Once it is empty.
    }
  }
  return merged;
}

}  // namespace retake
