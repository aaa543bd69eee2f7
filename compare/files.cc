#include "compare/files.h"

#include <set>

#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>

#include "base/files.h"

namespace retake {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMaxPngSize = size_t{1} << 30;

bool IsSamePlace(const fs::path& a, const fs::path& b) {
  std::error_code missing;
  return fs::equivalent(a, b, missing);
}

// Whether it is a link to one of the folders through which it was reached.
bool LeadsBack(const fs::path& folder, int depth) {
  for (fs::path above = folder.parent_path(); depth-- >= 0; above = above.parent_path()) {
    if (IsSamePlace(folder, above)) return true;
  }
  return false;
}

// The PNG files below `folder`, relative to it, but for those below `skipped`.
absl::StatusOr<std::set<fs::path>> ListPngs(const fs::path& folder, const fs::path& skipped) try {
  std::set<fs::path> found;
  for (auto entry = fs::recursive_directory_iterator(folder, fs::directory_options::follow_directory_symlink);
       entry != fs::end(entry); ++entry) {
    if (entry->is_directory()) {
      if (IsSamePlace(entry->path(), skipped) || LeadsBack(entry->path(), entry.depth()))
        entry.disable_recursion_pending();
    } else if (absl::EqualsIgnoreCase(entry->path().extension().string(), ".png")) {
      found.insert(entry->path().lexically_relative(folder));
    }
  }
  return found;
} catch (const fs::filesystem_error& error) {
  return absl::InvalidArgumentError(absl::StrCat(folder.string(), ": ", error.code().message()));
}

absl::Status WouldOverwrite(const fs::path& input) {
  return absl::InvalidArgumentError(
      absl::StrCat("the output would overwrite ", input.string(), ", which is being compared"));
}

absl::Status CheckOutput(const fs::path& output, const fs::path& expected, const fs::path& actual) {
  return IsSamePlace(output, expected) || IsSamePlace(output, actual) ? WouldOverwrite(output) : absl::OkStatus();
}

// The folders may lie in one another, so that one image's picture would land on another image.
absl::Status CheckOutputs(const fs::path& pictures, const fs::path& expected, const fs::path& actual,
                          const std::set<fs::path>& paths) {
  std::error_code missing;
  std::set<fs::path> inputs;
  for (const fs::path& path : paths)
    inputs.insert({canonical(expected / path, missing), canonical(actual / path, missing)});
  inputs.erase(fs::path());
  for (const fs::path& path : paths) {
    if (inputs.contains(canonical(pictures / path, missing))) return WouldOverwrite(pictures / path);
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<v1::Comparison> CompareFiles(const fs::path& expected, const fs::path& actual, CompareOptions options,
                                            const fs::path& picture) {
  RETURN_IF_ERROR(CheckOutput(picture, expected, actual));
  options.expected_name = expected.string();
  options.actual_name = actual.string();
  ASSIGN_OR_RETURN(const std::string before, ReadFile(expected, kMaxPngSize));
  ASSIGN_OR_RETURN(const std::string after, ReadFile(actual, kMaxPngSize));
  ASSIGN_OR_RETURN(v1::Comparison comparison, CompareImages(before, after, options));
  if (!comparison.same() && !picture.empty()) {
    ASSIGN_OR_RETURN(const std::string png, DrawDifference(before, after, options));
    RETURN_IF_ERROR(WriteFile(picture, png));
  }
  return comparison;
}

absl::StatusOr<v1::FolderComparison> CompareFolders(const fs::path& expected, const fs::path& actual,
                                                    const CompareOptions& options, const fs::path& pictures) {
  RETURN_IF_ERROR(CheckOutput(pictures, expected, actual));
  ASSIGN_OR_RETURN(const std::set<fs::path> before, ListPngs(expected, pictures));
  ASSIGN_OR_RETURN(const std::set<fs::path> after, ListPngs(actual, pictures));
  std::set<fs::path> paths = before;
  paths.insert(after.begin(), after.end());
  if (paths.empty()) {
    return absl::InvalidArgumentError(
        absl::StrCat("neither ", expected.string(), " nor ", actual.string(), " holds a PNG file"));
  }

  if (!pictures.empty()) RETURN_IF_ERROR(CheckOutputs(pictures, expected, actual, paths));

  v1::FolderComparison result;
  result.set_same(true);
  for (const fs::path& path : paths) {
    v1::FileComparison& file = *result.add_files();
    file.set_path(path.string());
    file.set_added(!before.contains(path));
    file.set_removed(!after.contains(path));
    if (!file.added() && !file.removed()) {
      auto comparison =
          CompareFiles(expected / path, actual / path, options, pictures.empty() ? pictures : pictures / path);
      file.set_error(std::string(comparison.status().message()));
      if (comparison.ok()) *file.mutable_comparison() = *std::move(comparison);
    }
    result.set_same(result.same() && file.comparison().same());
  }
  return result;
}

}  // namespace retake
