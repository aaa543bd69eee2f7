#include "compare/rect.h"

#include <opencv2/core/types.hpp>

namespace retake::compare {

v1::Rect ToRect(const cv::Rect2d& box) {
  v1::Rect rect;
  rect.set_x(box.x);
  rect.set_y(box.y);
  rect.set_width(box.width);
  rect.set_height(box.height);
  return rect;
}

}  // namespace retake::compare
