#pragma once

#include "retake/v1/geometry.pb.h"

namespace cv {
template <typename T>
class Rect_;
}  // namespace cv

namespace retake::compare {

v1::Rect ToRect(const cv::Rect_<double>& box);

}  // namespace retake::compare
