#pragma once

#include <string>

#include "recorder/recording.h"

namespace retake {

// The steps in wall time, in the Trace Event format that Perfetto and chrome://tracing open.
std::string TraceJson(const Recording& recording);

}  // namespace retake
