#pragma once

#include <optional>

#include "harness/driver/driver.h"

namespace retake {

// Gives `screenshot` the data and the area of a picture of all of an element that has been picked, or else of the page.
// It is joined from pictures of the viewport, so the page is never resized. FAILED_PRECONDITION if it cannot be whole.
// Given the `content` of the page, from its top left corner, the picture is cropped around that and all else that is
// drawn.
//
// With Settings.still_pictures the page is left posed as in the picture, for its masks and its map. Call EndPoses then.
absl::Status TakeWholePicture(Driver& driver, const std::optional<Dom::Subject>& element, v1::Screenshot& screenshot,
                              const std::optional<v1::Rect>& content = std::nullopt);

}  // namespace retake
