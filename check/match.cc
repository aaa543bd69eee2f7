#include "check/match.h"

#include <algorithm>
#include <ranges>
#include <set>

#include <absl/strings/str_cat.h>

#include "check/find.h"

namespace retake {
namespace {

namespace fs = std::filesystem;

fs::path Whole(const fs::path& path) {
  std::error_code ignored;
  return fs::absolute(path, ignored).lexically_normal();
}

// How many names the two paths share at their ends.
size_t SharedEnd(const fs::path& a, const fs::path& b) {
  const std::vector<fs::path> first(a.begin(), a.end());
  const std::vector<fs::path> second(b.begin(), b.end());
  return std::mismatch(first.rbegin(), first.rend(), second.rbegin(), second.rend()).first - first.rbegin();
}

// The nearest folder above `path` that holds `name`, or nothing.
fs::path FolderWith(const fs::path& name, fs::path path) {
  std::error_code ignored;
  while (path.has_relative_path()) {
    path = path.parent_path();
    if (fs::exists(path / name, ignored)) return path;
  }
  return {};
}

// Two files of one repository are two flows, however alike they are.
bool AreNeighbors(const fs::path& recorded, const fs::path& local) {
  std::error_code ignored;
  if (!fs::exists(recorded, ignored) || fs::equivalent(recorded, local, ignored)) return false;
  const fs::path repository = FolderWith(".git", Whole(local));
  return !repository.empty() && repository == FolderWith(".git", Whole(recorded));
}

// Above the working folder, or else above the results. A flow that is not found keeps its recorded path.
absl::StatusOr<fs::path> Locate(const fs::path& recorded, const fs::path& results_folder) {
  const fs::path here = FolderWith(recorded, Whole("x"));
  const fs::path there = FolderWith(recorded, Whole(results_folder));
  if (here.empty() || there.empty()) return (here.empty() ? there : here) / recorded;
  if (std::error_code ignored; fs::equivalent(here / recorded, there / recorded, ignored)) return here / recorded;
  return absl::InvalidArgumentError(absl::StrCat("the check in ", results_folder.string(), " could be of ",
                                                 (here / recorded).string(), " or of ", (there / recorded).string(),
                                                 "; name the flows to approve"));
}

// The one of `candidates` whose end is most like that of `path`. Null if none is, or if two are.
const fs::path* MostAlike(const fs::path& path, const std::set<fs::path>& candidates) {
  const fs::path* best = nullptr;
  size_t longest = 0;
  for (const fs::path& candidate : candidates) {
    if (candidate.filename() != path.filename()) continue;
    std::error_code ignored;
    const size_t length = fs::equivalent(path, candidate, ignored) ? SIZE_MAX : SharedEnd(path, candidate);
    if (length >= longest) best = length > longest ? &candidate : nullptr;
    longest = std::max(longest, length);
  }
  return best;
}

}  // namespace

absl::StatusOr<std::map<std::string, fs::path>> MatchFlows(const v1::Results& results, const fs::path& results_folder,
                                                           const std::vector<fs::path>& paths) {
  std::set<fs::path> recorded;
  for (const v1::RunResult& run : results.runs()) recorded.insert(run.flow().path());
  std::map<std::string, fs::path> matches;
  if (paths.empty()) {
    for (const fs::path& flow : recorded) {
      ASSIGN_OR_RETURN(matches[flow], Locate(flow, results_folder));
    }
    return matches;
  }

  std::set<fs::path> local;
  ASSIGN_OR_RETURN(const std::vector<fs::path> flows, FindFlows(paths));
  for (const fs::path& flow : flows) local.insert(Whole(flow));
  for (const fs::path& flow : local) {
    const fs::path* twin = MostAlike(flow, recorded);
    if (twin != nullptr && MostAlike(*twin, local) == &flow && !AreNeighbors(*twin, flow)) matches[*twin] = flow;
  }
  for (const fs::path& path : paths) {
    const auto inside = [&](const fs::path& flow) { return *flow.lexically_relative(Whole(path)).begin() != ".."; };
    if (std::ranges::any_of(std::views::values(matches), inside)) continue;
    return absl::NotFoundError(absl::StrCat(path.string(), ": not a part of the check in ", results_folder.string()));
  }
  return matches;
}

absl::StatusOr<SuiteRun> UnchangedRun(const v1::RunResult& result, const fs::path& flow) {
  for (SuiteRun& run : RunsOfFlow(flow, result.flow().story())) {
    RETURN_IF_ERROR(run.fault);
    if (run.fingerprint == result.flow().fingerprint() && run.variant == result.flow().proposal().variant()) {
      return std::move(run);
    }
  }
  return absl::FailedPreconditionError("the flow has changed since the check; check it again");
}

}  // namespace retake
