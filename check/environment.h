#pragma once

#include <absl/time/time.h>

#include "retake/v1/results.pb.h"

namespace retake {

// Adds a warning for each way in which the run's machine differs from that of its goldens. The browser and the fonts
// are named only if a picture differs, and the clock whenever it is not the goldens' or not the virtual one.
void WarnOfEnvironment(const v1::GoldenSet& goldens, v1::RunResult& result);

// Adds a warning if the run has a new error that may come from a page whose date, `start`, is not its server's.
void WarnOfFixedDate(absl::Time start, v1::RunResult& result);

}  // namespace retake
