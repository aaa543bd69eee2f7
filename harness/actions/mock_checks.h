#pragma once

// Whether mocks, and the patterns that name requests, are well formed. Each error is one line that names the cause.

#include <cstddef>

#include "base/status.h"
#include "retake/v1/action.pb.h"

namespace retake {

// Of the mocks of one action together.
inline constexpr size_t kMaxMocksSize = size_t{16} << 20;

// Refuses a pattern that MatchesAnyUrl could match with no URL.
absl::Status CheckUrlPattern(absl::string_view pattern);
// The same for MatchesRequest.
absl::Status CheckRequestPattern(absl::string_view pattern);

absl::Status CheckMock(const v1::Mock& mock);
absl::Status CheckMocks(const google::protobuf::RepeatedPtrField<v1::Mock>& mocks);

}  // namespace retake
