#pragma once

#include <string>

#include "base/status.h"
#include "retake/v1/geometry.pb.h"

namespace retake {

enum class ImageFormat { kPng, kJpeg, kWebp };

struct TranscodeOptions {
  ImageFormat format = ImageFormat::kPng;
  // The result's size in pixels. Where one is zero it follows from the other; with both zero the size is kept.
  int width = 0;
  int height = 0;
  // From 1 to 100, for JPEG and WebP.
  int quality = 80;
};

struct EncodedImage {
  std::string mime_type;
  std::string data;
  int width = 0;
  int height = 0;
};

// Scales a PNG and encodes it again. A PNG that needs neither comes back as it is, without being decoded.
// INVALID_ARGUMENT: it is not a whole PNG, the quality is out of range, or the format cannot hold that size.
absl::StatusOr<EncodedImage> Transcode(absl::string_view png, const TranscodeOptions& options);

// A PNG's size in pixels, without decoding it.
absl::StatusOr<v1::Size> PngSize(absl::string_view png);

}  // namespace retake
