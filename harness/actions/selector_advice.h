#pragma once

#include "base/status.h"

namespace retake {

// INVALID_ARGUMENT, with Retake's spelling as advice, if `selector` uses what Playwright or jQuery add to CSS.
absl::Status RefuseForeignSelector(absl::string_view selector);

}  // namespace retake
