#pragma once

#include <filesystem>

#include "compare/compare.h"

namespace retake {

// Compares two PNG files. If they differ and `picture` is not empty, it is written as DrawDifference draws it.
// Errors name the file.
absl::StatusOr<v1::Comparison> CompareFiles(const std::filesystem::path& expected, const std::filesystem::path& actual,
                                            CompareOptions options, const std::filesystem::path& picture);

// Compares the PNG files that have one path below two folders. If `pictures` is not empty, a picture of each difference
// is written at that path below it. A file that cannot be compared has its error in the result, and stops no other.
absl::StatusOr<v1::FolderComparison> CompareFolders(const std::filesystem::path& expected,
                                                    const std::filesystem::path& actual, const CompareOptions& options,
                                                    const std::filesystem::path& pictures);

}  // namespace retake
