#pragma once

#include "base/status.h"
#include "retake/v1/settings.pb.h"

namespace retake {

// The version of the settling rule. It rises with a release in which a mend can change pictures.
inline constexpr uint32_t kSettlingVersion = 2;
inline constexpr size_t kSeedSize = 32;

// The settings with every default filled in but the clock's, which depends on the browser.
v1::Settings WithDefaults(v1::Settings settings);

}  // namespace retake
