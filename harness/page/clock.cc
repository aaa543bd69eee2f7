#include "harness/page/clock.h"

#include <algorithm>

namespace retake {

void PendingWork::Add(const Json& probe) {
  const auto lower = [&](int64_t& least, const char* name) {
    if (probe[name].exists()) least = static_cast<int64_t>(std::min(static_cast<double>(least), probe[name].number()));
  };
  lower(next_timer, "nextTimer");
  lower(awaited_timer, "awaitedTimer");
  lower(animating_for, "animatingFor");
  lagging_media = lagging_media || probe["laggingMedia"].boolean();
  needs_frames = needs_frames || probe["needsFrames"].boolean();
  has_workers = has_workers || probe["hasWorkers"].boolean();
}

}  // namespace retake
