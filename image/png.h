#pragma once

#include <cstdint>
#include <string>

#include "base/status.h"
#include "image/image.h"

namespace retake {

inline constexpr int64_t kMaxPixels = 150'000'000;

// Checks a PNG's framing, checksums and size without decoding it, and returns the size.
// INVALID_ARGUMENT: it is not a whole PNG. RESOURCE_EXHAUSTED: it has more than kMaxPixels.
absl::StatusOr<cv::Size> InspectPng(absl::string_view png);

// Premultiplying scales each colour by its alpha, so that what nobody can see is no difference.
enum class Alpha : uint8_t { kStraight, kPremultiplied };

// Decodes any valid PNG to eight bits a channel, as stored: no gamma or colour profile is applied.
// Fails as InspectPng does.
absl::StatusOr<Image> DecodePng(absl::string_view png, Alpha alpha = Alpha::kStraight);

absl::StatusOr<std::string> EncodePng(const Image& image);

}  // namespace retake
