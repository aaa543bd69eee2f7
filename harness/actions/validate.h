#pragma once

#include <cstddef>

#include "base/status.h"
#include "harness/chromium/browser_options.h"
#include "retake/v1/action.pb.h"

namespace retake {

inline constexpr size_t kMaxUploadSize = size_t{64} << 20;

// Whether `action` is well formed for a page of this size. The message is one line that names the cause.
// It needs no browser, so a whole flow can be checked before any of it runs.
absl::Status ValidateAction(const v1::Action& action, const v1::Size& viewport);

// The viewport of a launch, with the default for a side that it does not give.
v1::Size ViewportOf(const v1::Settings& settings);

// The viewport that holds after `action`, given the one before it.
v1::Size ViewportAfter(const v1::Action& action, const v1::Size& viewport);

}  // namespace retake
