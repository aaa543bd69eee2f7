#include "check/golden_state.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include "base/files.h"
#include "base/text.h"
#include "check/golden_picture.h"
#include "check/manifest.h"
#include "check/summary.h"
#include "check/tape.h"
#include "recorder/format.h"

namespace retake {
namespace {

constexpr char kGoldenPart[] = "the golden ";
constexpr char kErrorPart[] = "the known error ";
constexpr char kEventsPart[] = "the events of step ";
constexpr char kTapePart[] = "the tape";

// Empty for a part that is absent.
std::string PartOf(const GoldenState& state, const std::string& name) {
  const auto part = state.find(name);
  return part == state.end() ? "" : part->second;
}

// For a file that is no recompressed picture, this is the hash of its bytes.
std::string DigestOfFile(const std::filesystem::path& path) {
  const absl::StatusOr<std::string> content = ReadFile(path, 4 * kMaxBlobSize);
  return content.ok() ? PictureIdOf(*content) : "unreadable";
}

std::string DigestOfEvents(const v1::GoldenEvents* events) {
  return events == nullptr ? "" : BlobId(absl::StrJoin(events->lines(), "\n"));
}

// The parts that are not files.
GoldenState ManifestParts(const v1::GoldenSet& set) {
  GoldenState state = {{"the clock", v1::Clock_Name(set.clock())},
                       {"the settling rule", absl::StrCat(set.settling_version())}};
  if (set.events_noted()) state["the list of events"] = "noted";
  for (const std::string& line : set.known_errors()) state[kErrorPart + line] = "known";
  for (const v1::GoldenEvents& events : set.events()) state[kEventsPart + events.step()] = DigestOfEvents(&events);
  return state;
}

GoldenState SeenState(const v1::RunResult& result) {
  GoldenState state;
  for (const v1::Digest& part : result.flow().goldens_seen()) state[part.name()] = part.value();
  return state;
}

// As a whole approval leaves it, but for a new tape.
GoldenState ProposedState(const v1::RunResult& result) {
  GoldenState state = ManifestParts(result.flow().proposal());
  for (const auto& [name, digest] : SeenState(result)) {
    if (name.starts_with(kGoldenPart) || name == kTapePart) state[name] = digest;
  }
  for (const v1::StepResult& step : result.steps()) {
    if (std::ranges::count(step.differences(), v1::ASPECT_PIXELS, &v1::Difference::aspect) > 0)
      state[kGoldenPart + step.golden()] = step.step().screenshot().blob_id();
    if (std::ranges::count(step.differences(), v1::ASPECT_OUTLINE, &v1::Difference::aspect) > 0)
      state[kGoldenPart + step.outline_golden()] = BlobId(step.outline());
  }
  return state;
}

}  // namespace

absl::StatusOr<GoldenState> ReadGoldenState(const SuiteRun& run) {
  const std::filesystem::path folder = GoldenFolder(run.path);
  ASSIGN_OR_RETURN(const v1::GoldenManifest manifest, ReadManifest(folder));
  const v1::GoldenSet* set = FindSet(manifest, run.variant);
  if (set == nullptr) return GoldenState();
  GoldenState state = ManifestParts(*set);
  for (const std::string& name : run.goldens) {
    if (!name.empty() && FindGolden(*set, name) != nullptr) state[kGoldenPart + name] = DigestOfFile(folder / name);
  }
  for (const std::string& name : run.outlines) {
    if (!name.empty() && std::ranges::count(set->outlines(), name) > 0)
      state[kGoldenPart + name] = DigestOfFile(folder / name);
  }
  if (set->has_tape() && HasGoldenTape(*run.flow)) state[kTapePart] = DigestOfFile(folder / set->tape().file());
  return state;
}

void NoteGoldenState(const GoldenState& state, v1::CheckedFlow& flow) {
  for (const auto& [name, digest] : state) {
    v1::Digest& part = *flow.add_goldens_seen();
    part.set_name(name);
    part.set_value(digest);
  }
}

bool HasOutdatedGoldens(const v1::RunResult& result) {
  // A flow that compares no picture needs no goldens until it has events.
  if (result.flow().goldens_seen().empty()) return !result.flow().proposal().events().empty();
  return SeenState(result) != ProposedState(result);
}

absl::Status RefuseNewerGoldens(const v1::RunResult& result, const std::filesystem::path& results_folder,
                                const GoldenState& now) {
  const GoldenState seen = SeenState(result);
  GoldenState proposed = ProposedState(result);
  if (const std::string& tape = result.flow().tape_path(); !tape.empty())
    proposed[kTapePart] = DigestOfFile(results_folder / tape);
  for (const GoldenState* parts : {&now, &seen}) {
    for (const auto& [name, unused] : *parts) {
      const std::string digest = PartOf(now, name);
      if (digest == PartOf(seen, name) || digest == PartOf(proposed, name)) continue;
      return absl::FailedPreconditionError(absl::StrCat("the results are older than the goldens: ", Shorten(name, 200),
                                                        " changed after the check; check it again"));
    }
  }
  return absl::OkStatus();
}

bool HoldsStep(const GoldenState& now, const v1::RunResult& result, const v1::StepResult& step) {
  return std::ranges::all_of(step.differences(), [&](const v1::Difference& difference) {
    switch (difference.aspect()) {
      case v1::ASPECT_PIXELS:
        return PartOf(now, kGoldenPart + step.golden()) == step.step().screenshot().blob_id();
      case v1::ASPECT_OUTLINE:
        return PartOf(now, kGoldenPart + step.outline_golden()) == BlobId(step.outline());
      case v1::ASPECT_LOGS:
        return !difference.unexpected().empty() &&
               std::ranges::all_of(difference.unexpected(),
                                   [&](const std::string& line) { return now.contains(kErrorPart + line); });
      case v1::ASPECT_EVENTS:
        return PartOf(now, kEventsPart + step.key()) ==
               DigestOfEvents(FindEvents(result.flow().proposal(), step.key()));
      default:
        return false;
    }
  });
}

bool HoldsRun(const GoldenState& now, const v1::RunResult& result, const std::filesystem::path& results_folder) {
  const std::string& tape = result.flow().tape_path();
  return (tape.empty() || PartOf(now, kTapePart) == DigestOfFile(results_folder / tape)) &&
         std::ranges::all_of(result.steps(), [&](const v1::StepResult& step) {
           return !Failed(step.outcome()) || HoldsStep(now, result, step);
         });
}

}  // namespace retake
