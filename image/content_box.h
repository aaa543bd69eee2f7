#pragma once

#include "base/status.h"
#include "image/stitch.h"

namespace retake {

// `least`, grown on each side by whole `step`s until the PNG has one colour outside it and along its inner edge: that
// of its last pixel. Whole steps keep a faint shadow from deciding its size. It lies within the picture, and is not
// empty.
absl::StatusOr<PixelBox> ContentBox(absl::string_view png, const PixelBox& least, int step);

}  // namespace retake
