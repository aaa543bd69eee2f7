#pragma once

// The folder that a check leaves. No path in it leads outside, so it can be moved.

#include <filesystem>
#include <string>
#include <vector>

#include "base/files.h"
#include "retake/v1/results.pb.h"

namespace retake {

inline constexpr char kDefaultResultsFolder[] = "retake-results";
inline constexpr char kResultsName[] = "results.json";

// Where a run keeps its files, relative to the folder.
struct RunFiles {
  explicit RunFiles(const std::string& stem) : transcript(stem + ".retake"), folder(stem + ".steps") {}

  std::string transcript;
  std::string folder;
};

// Makes the folder, and removes its results. Nobody else can take it while the descriptor is open.
absl::StatusOr<Descriptor> TakeResultsFolder(const std::filesystem::path& folder);

// Makes the run's own folder, which marks the transcript beside it as a check's. Refuses to replace any other.
absl::Status ClaimRunFiles(const std::filesystem::path& folder, const RunFiles& files);

// Removes the files of the results that the folder holds, and no others.
void RemoveResults(const std::filesystem::path& folder);

// Writes results.json, junit.xml and report.html.
absl::Status WriteResults(const v1::Results& results, const std::filesystem::path& folder);

// Refuses results that name a file outside the folder.
absl::StatusOr<v1::Results> ReadResults(const std::filesystem::path& folder);

// The files that a run names, relative to the folder.
std::vector<std::string> FilesOf(const v1::RunResult& run);

// Why the run cannot be approved, or nothing if it can.
std::string ObstacleToApproval(const v1::RunResult& run);

// Sets the commands that replay and approve a run whose files are in `folder`.
void SetCommands(const std::filesystem::path& folder, v1::RunResult& run);

}  // namespace retake
