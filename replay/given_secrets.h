#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include <absl/functional/function_ref.h>

#include "base/status.h"
#include "recorder/recording.h"

namespace retake {

// Whether the first `steps` of a recording may run again with the `given` secrets: with all that they enter, or with
// none if the stand-ins stay away from the servers. `is_live` says which of the recorded URLs will reach one.
// With `goes_on`, the page will then send whatever it likes.
absl::Status CheckGivenSecrets(const Recording& recording, size_t steps, const std::vector<std::string>& given,
                               absl::FunctionRef<bool(absl::string_view url)> is_live, bool goes_on);

}  // namespace retake
