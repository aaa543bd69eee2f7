#pragma once

// From what an agent had, which may be a whole desktop, to the page alone.

#include "flow/import/import.h"
#include "flow/import/run_builder.h"

namespace retake::import {

// A page has no address bar. Turns Control+L, a typed URL and Enter into a navigation.
void FollowAddressBar(Draft& draft);

// Takes the offset from every point and from the viewport. A guessed viewport grows to a common size that holds the
// points.
absl::Status FitToPage(Draft& draft, const ImportOptions& options);

// Moves the first launch's own viewport into the flow's settings, where that changes no other launch.
void ShareViewport(Draft& draft);

}  // namespace retake::import
