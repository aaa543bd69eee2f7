#pragma once

#include <string>
#include <vector>

#include "base/status.h"
#include "retake/v1/comparison.pb.h"

namespace retake {

// With none of these set, every real change counts and no noise does.
struct CompareOptions {
  // Every pixel that differs counts, noise included.
  bool exact = false;
  // Parts of both images to leave out, in pixels.
  std::vector<v1::Rect> masks;
  // The boxes of masked elements in each image, with a rim of their ground. The verdict leaves all of them out of both
  // images. The regions leave each out of its own image alone, since the element may have been pushed.
  std::vector<v1::Rect> expected_masks;
  std::vector<v1::Rect> actual_masks;
  // A pixel whose channels each differ by at most this much, out of 255, is unchanged.
  int color_limit = 0;
  // The images are the same if at most this many pixels changed in all. It never excuses a change of size.
  int area_limit = 0;
  // The boxes of elements that are known to have changed. A difference there need not stand out from noise.
  std::vector<v1::Rect> edited;

  // What errors call the two images.
  std::string expected_name = "the expected image";
  std::string actual_name = "the actual image";
};

// Compares two PNGs. Equal bytes are not decoded. Any thread may call it.
// INVALID_ARGUMENT: one is not a whole PNG, or a limit is out of range. RESOURCE_EXHAUSTED: one has too many pixels.
absl::StatusOr<v1::Comparison> CompareImages(absl::string_view expected, absl::string_view actual,
                                             const CompareOptions& options = {});

// A PNG of the actual image, faded, with the changed pixels coloured and each region framed. It is as wide as the
// wider image and as tall as the taller. The options and the errors are those of CompareImages.
absl::StatusOr<std::string> DrawDifference(absl::string_view expected, absl::string_view actual,
                                           const CompareOptions& options = {});

}  // namespace retake
