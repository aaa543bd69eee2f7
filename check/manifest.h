#pragma once

// The goldens of cart.yaml are in cart/, and goldens.json there lists them.

#include <filesystem>
#include <set>
#include <string>

#include "base/status.h"
#include "retake/v1/goldens.pb.h"

namespace retake {

inline constexpr char kManifestName[] = "goldens.json";

std::filesystem::path GoldenFolder(const std::filesystem::path& flow);

// A folder that has no manifest gives an empty one. Every file that it lists is directly in the folder.
absl::StatusOr<v1::GoldenManifest> ReadManifest(const std::filesystem::path& folder);

// The text of the file. Equal content gives equal text, in whatever order it was added.
std::string ManifestText(v1::GoldenManifest manifest);

// These give null where there is none.
const v1::GoldenSet* FindSet(const v1::GoldenManifest& manifest, absl::string_view variant);
const v1::Golden* FindGolden(const v1::GoldenSet& set, absl::string_view picture);
const v1::GoldenEvents* FindEvents(const v1::GoldenSet& set, absl::string_view step);

// How many of a set's known errors a later run no longer had.
size_t CountMendedErrors(const v1::GoldenSet& set, const v1::GoldenSet& proposal);

// The names of all the files that it lists.
std::set<std::string> ListedFiles(const v1::GoldenManifest& manifest);

}  // namespace retake
