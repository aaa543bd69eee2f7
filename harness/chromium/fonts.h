#pragma once

#include <filesystem>
#include <string>

#include "base/status.h"
#include "retake/v1/transcript.pb.h"

namespace retake {

// The fonts in `folder`, or the system's if it is empty. A folder without one is an error. Thread-safe.
absl::StatusOr<v1::FontSet> ListFonts(const std::filesystem::path& folder);

// A fontconfig file under which a program sees only the fonts in `folder`.
std::string FontConfiguration(const std::filesystem::path& folder, const std::filesystem::path& cache);

}  // namespace retake
