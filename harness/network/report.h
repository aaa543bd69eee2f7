#pragma once

#include "harness/network/request.h"

namespace retake {

// Tells the journal of a hop that the page has been given: its summary, its failure, and what a replay may not repeat.
void ReportHop(PageContext& context, const Sources& sources, const Hop& hop);

}  // namespace retake
