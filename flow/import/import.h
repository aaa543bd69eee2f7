#pragma once

// Turns another tool's run into a flow. docs/importing.md lists the formats.

#include <cstddef>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/status.h"
#include "flow/flow.h"
#include "flow/import/picture.h"

namespace retake {

// The most that a file may hold, and the most that a trace may unpack to.
inline constexpr size_t kMaxImportSize = size_t{512} << 20;
inline constexpr size_t kMaxImportSteps = 10'000;

struct ImportOptions {
  // Where the run starts. If the run says so itself, this replaces that, and its other URLs on that origin move too.
  std::string url;
  // Replaces the viewport that the file gives or suggests.
  std::optional<v1::Size> viewport;
  // Where the page's top left corner was on the agent's screen.
  v1::Point offset;
};

// A step of the other tool that the flow lacks, or has in another form.
struct ImportProblem {
  // Such as "line 12" or "messages[3].content[1]".
  std::string place;
  std::string message;
};

struct ImportedRun {
  // Such as "Anthropic computer use".
  std::string format;
  Flow flow;
  // Nothing in the file gave the viewport, so the flow has the format's usual one.
  bool viewport_is_guess = false;
  // What the agent saw after each step, by the step's place in the flow, from 1.
  std::map<size_t, import::Picture> pictures;
  // In the file's order.
  std::vector<ImportProblem> problems;
};

// Recognises the file by its content. Fails if it has no step that can be converted, or needs a start URL.
absl::StatusOr<ImportedRun> ImportRun(const std::filesystem::path& file, const ImportOptions& options);

// Writes the pictures as 001.png and so on, in place of those of an earlier import.
absl::Status WriteSeenPictures(const ImportedRun& run, const std::filesystem::path& folder);

}  // namespace retake
