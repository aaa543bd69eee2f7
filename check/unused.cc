#include "check/unused.h"

#include <map>

#include "base/files.h"
#include "check/find.h"
#include "check/folder_lock.h"
#include "check/manifest.h"
#include "check/tape.h"
#include "check/transaction.h"

namespace retake {
namespace {

// A folder of goldens that has unused files.
struct Pruning {
  std::filesystem::path folder;
  std::vector<std::filesystem::path> files;
  // The manifest without them.
  v1::GoldenManifest rest;
};

using RunsByFolder = std::map<std::filesystem::path, std::vector<const SuiteRun*>>;

// Adds the folders of goldens below `folder` beside which no file could be their flow.
void AddOrphans(const std::filesystem::path& folder, RunsByFolder& folders) {
  std::vector<std::filesystem::path> children;
  std::set<std::filesystem::path> owned;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error)) {
    const std::string name = entry->path().filename();
    std::error_code ignored;
    if (!entry->is_directory(ignored)) {
      if (HasFlowEnding(entry->path())) owned.insert(GoldenFolder(entry->path()));
    } else if (!entry->is_symlink(ignored) && !name.starts_with('.') && name != "node_modules") {
      children.push_back(entry->path());
    }
  }
  if (error) return;
  for (const std::filesystem::path& child : children) {
    if (!owned.contains(child) && std::filesystem::exists(child / kManifestName, error)) folders[ShownPath(child)];
    AddOrphans(child, folders);
  }
}

v1::GoldenManifest UsedPart(const v1::GoldenManifest& manifest, const std::vector<const SuiteRun*>& runs) {
  v1::GoldenManifest used;
  for (const SuiteRun* run : runs) {
    const v1::GoldenSet* set = FindSet(manifest, run->variant);
    if (set == nullptr) continue;
    v1::GoldenSet& kept = *used.add_sets() = *set;
    if (!HasGoldenTape(*run->flow)) kept.clear_tape();
    kept.clear_outlines();
    for (const std::string& name : set->outlines()) {
      if (std::ranges::count(run->outlines, name) > 0) kept.add_outlines(name);
    }
    kept.clear_goldens();
    const std::set<std::string> names(run->goldens.begin(), run->goldens.end());
    for (const v1::Golden& golden : set->goldens()) {
      if (names.contains(golden.picture())) *kept.add_goldens() = golden;
    }
  }
  return used;
}

RunsByFolder GoldenFolders(const std::vector<std::filesystem::path>& paths, const std::vector<SuiteRun>& suite) {
  RunsByFolder folders;
  for (const SuiteRun& run : suite) folders[GoldenFolder(run.path)].push_back(&run);
  for (const std::filesystem::path& path : paths) AddOrphans(path, folders);
  return folders;
}

std::vector<Pruning> FindPrunings(const RunsByFolder& folders) {
  std::vector<Pruning> prunings;
  for (const auto& [folder, runs] : folders) {
    const absl::StatusOr<v1::GoldenManifest> manifest = ReadManifest(folder);
    if (!manifest.ok() || (!runs.empty() && !runs.front()->fault.ok())) continue;
    Pruning pruning{.folder = folder, .rest = UsedPart(*manifest, runs)};
    const std::set<std::string> used = ListedFiles(pruning.rest);
    for (const std::string& name : ListedFiles(*manifest)) {
      if (!used.contains(name)) pruning.files.push_back(folder / name);
    }
    if (pruning.rest.sets().empty() && !manifest->sets().empty()) pruning.files.push_back(folder / kManifestName);
    if (!pruning.files.empty()) prunings.push_back(std::move(pruning));
  }
  return prunings;
}

// The manifest goes last, so that whatever a failure leaves is still listed.
absl::Status Prune(const Pruning& pruning) {
  std::error_code error;
  for (const std::filesystem::path& file : pruning.files) {
    std::filesystem::remove(file, error);
    RETURN_IF_ERROR(absl::ErrnoToStatus(error.value(), file.string()));
  }
  if (!pruning.rest.sets().empty()) {
    Transaction transaction;
    RETURN_IF_ERROR(transaction.Write(pruning.folder / kManifestName, ManifestText(pruning.rest)));
    return transaction.Commit();
  }
  if (std::filesystem::is_empty(pruning.folder, error)) std::filesystem::remove(pruning.folder, error);
  return absl::OkStatus();
}

}  // namespace

std::vector<std::filesystem::path> UnusedGoldens(const std::vector<std::filesystem::path>& paths,
                                                 const std::vector<SuiteRun>& suite) {
  std::vector<std::filesystem::path> files;
  for (const Pruning& pruning : FindPrunings(GoldenFolders(paths, suite)))
    std::ranges::copy(pruning.files, std::back_inserter(files));
  return files;
}

absl::StatusOr<std::vector<std::filesystem::path>> PruneGoldens(const std::vector<std::filesystem::path>& paths,
                                                                FlowPlanner& planner, bool dry_run,
                                                                const std::stop_token& stop) {
  std::vector<SuiteRun> suite;
  for (const std::filesystem::path& path : paths) {
    absl::StatusOr<std::vector<SuiteRun>> runs = ReadSuite({path}, planner);
    std::error_code ignored;
    if (absl::IsNotFound(runs.status()) && std::filesystem::is_directory(path, ignored))
      continue;  // Its last flow went.
    RETURN_IF_ERROR(runs.status());
    for (SuiteRun& run : *runs) {
      RETURN_IF_ERROR(run.fault);
      if (std::ranges::count(suite, run.name(), &SuiteRun::name) == 0) suite.push_back(std::move(run));
    }
  }
  if (dry_run) return UnusedGoldens(paths, suite);

  const RunsByFolder folders = GoldenFolders(paths, suite);
  std::vector<std::filesystem::path> names;
  for (const auto& [folder, runs] : folders) names.push_back(folder);
  ASSIGN_OR_RETURN(const std::vector<Descriptor> locks, LockGoldens(names, stop));
  std::vector<std::filesystem::path> files;
  for (const Pruning& pruning : FindPrunings(folders)) {
    RETURN_IF_ERROR(Prune(pruning));
    std::ranges::copy(pruning.files, std::back_inserter(files));
  }
  return files;
}

}  // namespace retake
