#pragma once

// Replays that a service runs for its clients. Each counts as a session, is recorded as one, and stops when its
// caller has gone.

#include <functional>
#include <future>
#include <stop_token>
#include <utility>

#include "retake/v1/replay_service.pb.h"
#include "service/sessions/registry.h"

namespace retake {

// Gives `report` the verdict on each step, and then on the whole.
absl::Status ReplayTranscript(Registry& registry, const v1::ReplayRequest& request, const CallerGone& gone,
                              const std::function<void(const v1::ReplayResponse&)>& report);

// Replays up to a step, and hands the session to the registry.
absl::StatusOr<v1::TakeOverResponse> TakeOver(Registry& registry, const v1::TakeOverRequest& request,
                                              const CallerGone& gone);

// Answers a question about a transcript. Only one that needs a browser counts as a session, and none is recorded.
absl::StatusOr<v1::InspectResponse> InspectTranscript(Registry& registry, const v1::InspectRequest& request,
                                                      const CallerGone& gone);

// Runs `work`, and asks it to stop once the caller has gone.
template <typename Work>
auto UntilCallerGoes(const CallerGone& gone, Work work) {
  std::stop_source stop;
  auto result = std::async(std::launch::async, std::move(work), stop.get_token());
  while (result.wait_for(kCallerCheckInterval) != std::future_status::ready) {
    if (gone()) stop.request_stop();
  }
  return result.get();
}

}  // namespace retake
