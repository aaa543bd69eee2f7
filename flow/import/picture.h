#pragma once

#include <optional>
#include <string>

#include <absl/strings/string_view.h>

#include "retake/v1/geometry.pb.h"

namespace retake::import {

// A screenshot that another tool kept, as it kept it.
struct Picture {
  std::string data;
  // "png", "jpg" or "webp".
  std::string extension;
  v1::Size size;
};

// Nothing unless the bytes begin as a PNG, a JPEG or a WebP image. Tools often blank their older screenshots.
std::optional<Picture> PictureFromBytes(std::string data);

// Takes base64 of either alphabet, or a data: URL.
std::optional<Picture> PictureFromBase64(absl::string_view text);

// Whether the picture is large enough to show a page, and so to give the viewport. Placeholders are not.
bool ShowsPage(const std::optional<Picture>& picture);

}  // namespace retake::import
