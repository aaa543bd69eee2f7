#pragma once

#include "harness/driver/driver.h"

namespace retake {

// Notes in `journal` each mock of a launch that is ending and that applied to no request. The event's URL is the
// mock's pattern.
void NoteUnusedMocks(Driver& ending, Journal& journal);

}  // namespace retake
