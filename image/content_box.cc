#include "image/content_box.h"

#include <algorithm>

#include "image/png.h"

namespace retake {

absl::StatusOr<PixelBox> ContentBox(absl::string_view png, const PixelBox& least, int step) {
  ASSIGN_OR_RETURN(const Image image, DecodePng(png));
  const Pixel& ground = image(image.rows - 1, image.cols - 1);
  int left = least.x;
  int top = least.y;
  int right = least.right();
  int bottom = least.bottom();
  const auto is_ink = [&](const Pixel& pixel) { return pixel != ground; };
  for (int y = 0; y < image.rows; ++y) {
    const Pixel* row = image[y];
    const Pixel* end = row + image.cols;
    const Pixel* first = std::find_if(row, end, is_ink);
    if (first == end) continue;
    while (!is_ink(end[-1])) --end;
    while (left >= first - row) left -= step;
    while (right <= end - row) right += step;
    while (top >= y) top -= step;
    while (bottom <= y + 1) bottom += step;
  }
  const PixelBox all{0, 0, image.cols, image.rows};
  const PixelBox box = PixelBox{left, top, right - left, bottom - top}.Within(all);
  return box.empty() ? all : box;
}

}  // namespace retake
