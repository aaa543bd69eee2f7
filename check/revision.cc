#include "check/revision.h"

#include <cstdlib>

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>
#include <absl/strings/strip.h>

#include "base/files.h"
#include "base/text.h"

namespace retake {
namespace {

// Empty if there is no such file.
std::string ReadGitFile(const std::filesystem::path& path) {
  return ValidUtf8(absl::StripAsciiWhitespace(ReadFile(path, size_t{64} << 20).value_or("")));
}

std::string HeadOf(std::filesystem::path git) {
  // In a worktree or a submodule, .git is a file that names the real folder.
  const std::string link = ReadGitFile(git);
  if (absl::string_view target = link; absl::ConsumePrefix(&target, "gitdir: "))
    git = git.parent_path() / std::string(target);
  std::string head = ReadGitFile(git / "HEAD");
  if (!head.starts_with("ref: ")) return head;

  const std::string branch(absl::StripPrefix(head, "ref: "));
  git /= ReadGitFile(git / "commondir");
  if (std::string commit = ReadGitFile(git / branch); !commit.empty()) return commit;
  for (absl::string_view line : absl::StrSplit(ReadGitFile(git / "packed-refs"), '\n')) {
    if (absl::ConsumeSuffix(&line, " " + branch)) return std::string(line);
  }
  return "";
}

}  // namespace

std::string GitRevision(const std::filesystem::path& file) {
  std::error_code ignored;
  for (auto folder = std::filesystem::weakly_canonical(std::filesystem::absolute(file, ignored), ignored);
       folder.has_relative_path();) {
    folder = folder.parent_path();
    if (std::filesystem::exists(folder / ".git", ignored)) return HeadOf(folder / ".git");
  }
  return "";
}

std::string CiRun() {
  for (const char* name : {"GITHUB_RUN_ID", "CI_PIPELINE_ID", "BUILDKITE_BUILD_ID"}) {
    const absl::string_view value = absl::NullSafeStringView(std::getenv(name));
    if (!value.empty()) return absl::StrCat(name, "=", ValidUtf8(value));
  }
  return "";
}

}  // namespace retake
