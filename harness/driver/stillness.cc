#include "harness/driver/stillness.h"

namespace retake {

absl::Status Freeze(Driver& driver) {
  if (!driver.context.settings.still_pictures()) return absl::OkStatus();
  return driver.runtime.EvaluateInFrames(*driver.tabs.current(), "__retake.freeze()").status();
}

absl::Status ReleaseStill(Driver& driver) {
  RETURN_IF_ERROR(driver.clock->FinishCapture());
  if (!driver.context.settings.still_pictures()) return absl::OkStatus();
  for (const std::shared_ptr<Tab>& tab : std::vector(driver.tabs.all()))
    RETURN_IF_ERROR(driver.runtime.EvaluateInFrames(*tab, "__retake.releaseStill()").status());
  return absl::OkStatus();
}

}  // namespace retake
