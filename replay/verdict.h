#pragma once

#include <string>
#include <vector>

#include "base/status.h"
#include "retake/v1/results.pb.h"
#include "retake/v1/transcript.pb.h"

namespace retake {

// How closely a replayed step must follow the recorded one.
struct Standard {
  // Pictures must have equal pixels, rather than no real change.
  bool exact = false;
  // The same requests must be made in the same step. Only the virtual clock with every answer from the tape can promise
  // it.
  bool same_requests = false;
  // The recording's origin that now goes by another name. Both or neither are set.
  std::string recorded_origin;
  std::string moved_origin;
};

// Compares a replayed step with the recorded one. Both have their pictures' data.
absl::StatusOr<v1::StepResult> JudgeStep(const v1::Step& recorded, const v1::Step& replayed, const Standard& standard);

// The ways in which this machine's browser and fonts are not the recording's, a line for each.
std::vector<std::string> EnvironmentChanges(const v1::Environment& recorded, const v1::Environment& now);

// Such as "pixels" or "URL".
std::string AspectName(v1::Aspect aspect);

}  // namespace retake
