#pragma once

#include <filesystem>

#include "recorder/recording.h"

namespace retake {

// Writes 001.png and 001.txt for each step, and transcript.json: the whole records, without the blobs' content.
absl::Status ExportToFolder(const Recording& recording, const std::filesystem::path& folder);

}  // namespace retake
