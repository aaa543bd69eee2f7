#pragma once

#include <string>
#include <vector>

#include "base/status.h"

namespace retake {

// A rectangle of whole pixels.
struct PixelBox {
  int right() const { return x + width; }
  int bottom() const { return y + height; }
  bool empty() const { return width <= 0 || height <= 0; }
  bool Contains(int column, int row) const { return column >= x && column < right() && row >= y && row < bottom(); }
  PixelBox Within(const PixelBox& bounds) const;
  PixelBox Moved(int across, int down) const { return {x + across, y + down, width, height}; }
  bool operator==(const PixelBox&) const = default;

  int x = 0;
  int y = 0;
  int width = 0;
  int height = 0;
};

// A part of a PNG, and its place in a larger picture.
struct PicturePiece {
  std::string png;
  // The top left corner of the part in `png`.
  int source_x = 0;
  int source_y = 0;
  PixelBox place;
};

// FAILED_PRECONDITION if a picture of this size would be too large to decode.
absl::Status CheckPictureSize(double width, double height);

// The first pixel, row by row, that no piece covers, with all that lies to its right and below it. Empty if there is
// none.
PixelBox FirstGap(const std::vector<PicturePiece>& pieces, int width, int height);

// Joins pieces into an opaque PNG, and decodes only a row of them at a time. Where two overlap, the earlier one shows.
// FAILED_PRECONDITION if they leave a gap, or if one reaches past its PNG or the picture.
absl::StatusOr<std::string> Stitch(const std::vector<PicturePiece>& pieces, int width, int height);

}  // namespace retake
