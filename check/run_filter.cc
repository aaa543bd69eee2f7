#include "check/run_filter.h"

#include <algorithm>
#include <set>

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include "base/text.h"
#include "check/results_folder.h"
#include "check/summary.h"
#include "flow/key_reader.h"

namespace retake {
namespace {

bool HasAnyTag(const SuiteRun& run, const std::vector<std::string>& written) {
  const std::vector<std::string> tags = yaml::SplitTags(absl::StrJoin(written, ","));
  return std::ranges::find_first_of(run.flow->tags, tags) != run.flow->tags.end();
}

bool MentionsAny(const SuiteRun& run, const std::vector<std::string>& texts) {
  std::vector<std::string> names = {run.name()};
  if (run.story) names.push_back(absl::StrCat(run.story->title(), "/", run.story->name()));
  // Storybook gives every story tags such as "test".
  if (run.fault.ok() && !run.story) {
    for (const std::string& tag : run.flow->tags) names.push_back("@" + tag);
  }
  return std::ranges::any_of(texts, [&](const std::string& text) {
    const std::string glob = absl::StrCat("*", absl::AsciiStrToLower(text), "*");
    return std::ranges::any_of(names,
                               [&](const std::string& name) { return MatchesGlob(absl::AsciiStrToLower(name), glob); });
  });
}

absl::Status KeepFailed(const std::filesystem::path& results_folder, std::vector<SuiteRun>& runs) {
  const absl::StatusOr<v1::Results> last = ReadResults(results_folder);
  RETURN_IF_ERROR(WithContext(last.status(), "--failed"));
  std::set<std::string> names;
  std::set<std::string> paths;
  for (const v1::RunResult& run : last->runs()) {
    if (!Failed(run.outcome())) continue;
    names.insert(run.name());
    paths.insert(run.flow().path());
  }
  // A flow that cannot be read, then or now, goes by its path alone.
  std::erase_if(runs, [&](const SuiteRun& run) {
    return !names.contains(run.name()) && !names.contains(run.path) && (run.fault.ok() || !paths.contains(run.path));
  });
  if (!runs.empty() || names.empty()) return absl::OkStatus();
  return absl::NotFoundError(
      absl::StrCat("--failed: what failed last time, such as ", *names.begin(), ", is not among these flows"));
}

}  // namespace

absl::Status FilterRuns(const RunFilter& filter, const std::filesystem::path& results_folder,
                        std::vector<SuiteRun>& runs) {
  if (filter.failed) RETURN_IF_ERROR(KeepFailed(results_folder, runs));
  if (runs.empty()) return absl::OkStatus();
  std::set<std::string> known;
  for (const SuiteRun& run : runs) {
    if (run.fault.ok()) known.insert(run.flow->tags.begin(), run.flow->tags.end());
  }
  std::erase_if(runs, [&](const SuiteRun& run) {
    return run.fault.ok() &&
           ((!filter.tags.empty() && !HasAnyTag(run, filter.tags)) || HasAnyTag(run, filter.excluded_tags));
  });
  if (runs.empty()) {
    return absl::NotFoundError(absl::StrCat("no flow has those tags; ", known.empty() ? "none has any" : "they have ",
                                            Shorten(absl::StrJoin(known, ", "), 300)));
  }
  if (filter.texts.empty()) return absl::OkStatus();
  const auto is_named = [&](const SuiteRun& run) { return MentionsAny(run, filter.texts); };
  const bool names_any = std::ranges::any_of(runs, is_named);
  std::erase_if(runs, [&](const SuiteRun& run) { return names_any ? !is_named(run) : run.fault.ok(); });
  if (!runs.empty()) return absl::OkStatus();
  return absl::NotFoundError(
      absl::StrCat("--grep: no flow or story has \"", absl::StrJoin(filter.texts, "\" or \""), "\" in its name"));
}

}  // namespace retake
