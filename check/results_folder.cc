#include "check/results_folder.h"

#include <fcntl.h>
#include <sys/file.h>

#include <absl/strings/str_cat.h>

#include "base/protobuf.h"
#include "base/text.h"
#include "check/junit.h"
#include "check/suite.h"
#include "check/transaction.h"
#include "report/report.h"

namespace retake {
namespace {

constexpr char kJunitName[] = "junit.xml";
constexpr size_t kMaxResultsSize = size_t{1} << 30;

bool StaysInside(const std::filesystem::path& folder, const std::filesystem::path& name) {
  std::error_code ignored;
  const std::filesystem::path way = std::filesystem::relative(folder / name, folder, ignored);  // It follows links.
  return name.is_relative() && name == name.lexically_normal() && *name.begin() != ".." && way == name;
}

// A path that a shell and Retake both take for one argument that is no option.
std::string PathWord(const std::filesystem::path& path) {
  const std::string text = ShownPath(path);
  return ShellWord(text.starts_with('-') ? "./" + text : text);
}

}  // namespace

absl::StatusOr<Descriptor> TakeResultsFolder(const std::filesystem::path& folder) {
  RETURN_IF_ERROR(Transaction::Recover(folder));  // An approval may have been killed as it wrote the report.
  RETURN_IF_ERROR(MakeFolders(folder));
  Descriptor lock(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (lock.get() < 0) return ErrnoStatus(folder.string());
  if (flock(lock.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    return absl::FailedPreconditionError(folder.string() + ": another check is writing there; give each its own --out");
  }
  RemoveResults(folder);
  return lock;
}

absl::Status ClaimRunFiles(const std::filesystem::path& folder, const RunFiles& files) {
  std::error_code ignored;
  if (exists(folder / files.transcript, ignored) && !exists(folder / files.folder, ignored)) {
    return absl::AlreadyExistsError((folder / files.transcript).string() +
                                    " is in the way, and no check left it; move it, or name another folder with --out");
  }
  return MakeFolders(folder / files.folder);
}

void RemoveResults(const std::filesystem::path& folder) {
  const absl::StatusOr<v1::Results> earlier = ReadResults(folder);
  if (!earlier.ok()) return;
  std::error_code ignored;
  for (const char* name : {kResultsName, kJunitName, kReportFileName}) std::filesystem::remove(folder / name, ignored);
  for (const v1::RunResult& run : earlier->runs()) {
    for (const std::filesystem::path name : FilesOf(run)) {
      std::filesystem::remove(folder / name, ignored);
      if (name.has_parent_path()) std::filesystem::remove(folder / name.parent_path(), ignored);  // Once it is empty.
    }
  }
}

absl::Status WriteResults(const v1::Results& results, const std::filesystem::path& folder) {
  RETURN_IF_ERROR(WriteFile(folder / kResultsName, ToJson(results)));
  RETURN_IF_ERROR(WriteFile(folder / kJunitName, JunitXml(results)));
  return WriteReport(results, folder);
}

absl::StatusOr<v1::Results> ReadResults(const std::filesystem::path& folder) {
  const std::filesystem::path path = folder / kResultsName;
  const absl::StatusOr<std::string> json = ReadFile(path, kMaxResultsSize);
  if (absl::IsNotFound(json.status())) {
    return absl::NotFoundError(
        absl::StrCat(folder.string(), ": no ", kResultsName,
                     " there; run `retake check` first, merge its shards, or name the folder that it left"));
  }
  RETURN_IF_ERROR(json.status());
  v1::Results results;
  RETURN_IF_ERROR(WithContext(FromJson(*json, results), path.string() + ": not the results of a check"));
  for (const v1::RunResult& run : results.runs()) {
    if (!run.has_flow()) return absl::InvalidArgumentError(path.string() + ": not the results of a check");
    for (const std::string& name : FilesOf(run)) {
      if (!StaysInside(folder, name))
        return absl::InvalidArgumentError(path.string() + ": " + name + " is outside its folder");
    }
  }
  return results;
}

std::vector<std::string> FilesOf(const v1::RunResult& run) {
  std::vector<std::string> names = {run.transcript_path(), run.flow().tape_path()};
  for (const v1::StepResult& step : run.steps()) {
    names.insert(names.end(), {step.actual_path(), step.expected_path(), step.difference_path(), step.elements_path()});
  }
  std::erase(names, "");
  return names;
}

std::string ObstacleToApproval(const v1::RunResult& run) {
  if (run.outcome() == v1::OUTCOME_ERROR) return "it ended in an error: " + run.error();
  if (run.flow().flaky()) return "it is flaky";
  for (const v1::StepResult& step : run.steps()) {
    if (step.step().has_error())
      return absl::StrCat("step ", step.index(), " ended in an error: ", step.step().error().message());
    if (step.step().screenshot().premature() && !step.golden().empty())
      return absl::StrCat("step ", step.index(), " shows a page that was still waiting for a style or a script");
  }
  return "";
}

void SetCommands(const std::filesystem::path& folder, v1::RunResult& run) {
  const v1::CheckedFlow& flow = run.flow();
  if (!run.transcript_path().empty()) {
    const std::string fonts = flow.fonts_folder().empty() ? "" : " --fonts " + PathWord(flow.fonts_folder());
    run.set_replay_command(absl::StrCat("retake replay ", PathWord(folder / run.transcript_path()), fonts));
  }
  if (run.outcome() == v1::OUTCOME_PASSED || run.outcome() == v1::OUTCOME_SKIPPED || !ObstacleToApproval(run).empty())
    return;
  std::string command = "retake approve " + PathWord(flow.path());
  if (!flow.proposal().variant().empty()) command += " --variant " + ShellWord(flow.proposal().variant());
  if (ShownPath(folder) != kDefaultResultsFolder) command += " --out " + PathWord(folder);
  run.set_approve_command(command);
}

}  // namespace retake
