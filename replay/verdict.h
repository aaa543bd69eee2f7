#pragma once

#include <string>
#include <vector>

#include "base/status.h"
#include "replay/picture_verdict.h"
#include "retake/v1/results.pb.h"
#include "retake/v1/transcript.pb.h"

namespace retake {

// How closely a replayed step must follow the recorded one.
struct ReplayRules {
  // Every pixel counts even where there is a reason for noise.
  bool exact = false;
  PictureSource recorded_by;
  PictureSource replayed_by;
  // The same requests must be made in the same step. Only the virtual clock with every answer from the tape can promise
  // it.
  bool same_requests = false;
  // The same texts must be shown briefly. The recording must have noted them, and both clocks be virtual.
  bool same_brief_texts = false;
  // As in NetworkOptions.
  std::vector<std::string> ignored_writes;
  // The recording's origin that now goes by another name. Both or neither are set.
  std::string recorded_origin;
  std::string moved_origin;
  // Where one line has one of these, the other may have any text.
  std::vector<std::string> stand_ins;
};

struct StepVerdict {
  v1::StepResult result;
  // The pictures differ, and the noise model explains all of it.
  bool only_noise = false;
  // As PictureVerdict::draw_exactly.
  bool draw_exactly = false;
};

// Compares a replayed step with the recorded one. Both have their pictures' data. `unsent_writes` are those of the
// recorded step that the replay lacks.
absl::StatusOr<StepVerdict> JudgeStep(const v1::Step& recorded, const v1::Step& replayed,
                                      const std::vector<std::string>& unsent_writes, const ReplayRules& rules);

// The ways in which this machine's browser and fonts are not the recording's, a line for each.
std::vector<std::string> EnvironmentChanges(const v1::Environment& recorded, const v1::Environment& now);

// Such as "pixels" or "URL".
std::string AspectName(v1::Aspect aspect);

// Whether an event says that the page sent something that the tape does not have. The nearest response counts too: it
// answers a request that was not made.
bool LeavesTape(const v1::Event& event);

}  // namespace retake
