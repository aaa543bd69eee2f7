#pragma once

#include "retake/v1/replay_service.pb.h"
#include "service/sessions/registry.h"

namespace retake {

// Shakes a transcript, one trial at a time, which counts as one session. Each finding's transcript joins the folder.
absl::StatusOr<v1::ShakeResponse> ShakeTranscript(Registry& registry, const v1::ShakeRequest& request,
                                                  const CallerGone& gone);

}  // namespace retake
