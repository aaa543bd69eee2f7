#include "check/manifest.h"

#include <algorithm>

#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/strip.h>

#include "base/files.h"
#include "base/protobuf.h"

namespace retake {
namespace {

constexpr uint32_t kManifestVersion = 1;
constexpr size_t kMaxManifestSize = size_t{64} << 20;

// Each run reads its flow's manifest, and a Storybook's may have thousands of runs, so the last one is remembered.
absl::Status ParseManifest(const std::string& json, v1::GoldenManifest& manifest) {
  thread_local std::string last_json;
  thread_local v1::GoldenManifest last;
  if (json.empty() || json != last_json) {
    RETURN_IF_ERROR(FromJson(absl::StripPrefix(json, "\uFEFF"), manifest));
    last_json = json;
    last = manifest;
  } else {
    manifest = last;
  }
  return absl::OkStatus();
}

}  // namespace

std::filesystem::path GoldenFolder(const std::filesystem::path& flow) { return flow.parent_path() / flow.stem(); }

absl::StatusOr<v1::GoldenManifest> ReadManifest(const std::filesystem::path& folder) {
  const std::filesystem::path path = folder / kManifestName;
  v1::GoldenManifest manifest;
  const absl::StatusOr<std::string> json = ReadFile(path, kMaxManifestSize);
  if (absl::IsNotFound(json.status())) return manifest;
  RETURN_IF_ERROR(json.status());

  const auto damaged = [&](absl::string_view why) {
    return absl::DataLossError(
        absl::StrCat(path.string(), ": ", why, "; restore it, or delete its folder and approve again"));
  };
  if (absl::StrContains(*json, "\n<<<<<<< ")) return damaged("it has a merge conflict");
  const absl::Status parsed = ParseManifest(*json, manifest);
  if (!parsed.ok() || manifest.format_version() == 0) return damaged("not a manifest of goldens");
  if (manifest.format_version() > kManifestVersion) {
    return absl::FailedPreconditionError(
        absl::StrCat(path.string(), ": its format, ", manifest.format_version(), ", needs a newer Retake"));
  }
  for (const std::string& name : ListedFiles(manifest)) {
    if (absl::StrContains(name, '/') || name.starts_with('.')) return damaged("it lists a file outside its folder");
  }
  return manifest;
}

std::string ManifestText(v1::GoldenManifest manifest) {
  manifest.set_format_version(kManifestVersion);
  std::ranges::sort(*manifest.mutable_sets(), {}, &v1::GoldenSet::variant);
  for (v1::GoldenSet& set : *manifest.mutable_sets()) {
    std::ranges::sort(*set.mutable_goldens(), {}, &v1::Golden::picture);
    std::ranges::sort(*set.mutable_events(), {}, &v1::GoldenEvents::step);
    std::ranges::sort(*set.mutable_outlines());
    const std::set<std::string> errors(set.known_errors().begin(), set.known_errors().end());
    set.mutable_known_errors()->Assign(errors.begin(), errors.end());
  }
  return ToJson(manifest);
}

const v1::GoldenSet* FindSet(const v1::GoldenManifest& manifest, absl::string_view variant) {
  const auto set = std::ranges::find(manifest.sets(), variant, &v1::GoldenSet::variant);
  return set == manifest.sets().end() ? nullptr : &*set;
}

const v1::Golden* FindGolden(const v1::GoldenSet& set, absl::string_view picture) {
  const auto golden = std::ranges::find(set.goldens(), picture, &v1::Golden::picture);
  return golden == set.goldens().end() ? nullptr : &*golden;
}

const v1::GoldenEvents* FindEvents(const v1::GoldenSet& set, absl::string_view step) {
  const auto events = std::ranges::find(set.events(), step, &v1::GoldenEvents::step);
  return events == set.events().end() ? nullptr : &*events;
}

size_t CountMendedErrors(const v1::GoldenSet& set, const v1::GoldenSet& proposal) {
  const std::set<std::string> seen(proposal.known_errors().begin(), proposal.known_errors().end());
  return std::ranges::count_if(set.known_errors(), [&](const std::string& line) { return !seen.contains(line); });
}

std::set<std::string> ListedFiles(const v1::GoldenManifest& manifest) {
  std::set<std::string> names;
  for (const v1::GoldenSet& set : manifest.sets()) {
    names.insert(set.tape().file());
    names.insert(set.outlines().begin(), set.outlines().end());
    for (const v1::Golden& golden : set.goldens()) names.insert({golden.picture(), golden.elements()});
  }
  names.erase("");
  return names;
}

}  // namespace retake
