#pragma once

// Replays that a service runs for its clients. Each counts as a session, is recorded as one, and stops when its
// caller has gone.

#include <functional>

#include "retake/v1/replay_service.pb.h"
#include "service/sessions/registry.h"

namespace retake {

// Gives `report` the verdict on each step, and then on the whole.
absl::Status ReplayTranscript(Registry& registry, const v1::ReplayRequest& request, const CallerGone& gone,
                              const std::function<void(const v1::ReplayResponse&)>& report);

// Replays up to a step, and hands the session to the registry.
absl::StatusOr<v1::TakeOverResponse> TakeOver(Registry& registry, const v1::TakeOverRequest& request,
                                              const CallerGone& gone);

}  // namespace retake
