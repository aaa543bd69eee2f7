#pragma once

#include <vector>

#include "retake/v1/comparison.pb.h"
#include "retake/v1/element_map.pb.h"

namespace retake {

// Fills in each region's explanations from the maps of the two images, such as
// "button#buy: background-color #0d6efd → #3d5afe". It names causes, not the elements that they pushed aside.
// The verdict stays as it is: a difference between the maps that changed no pixel is not reported.
void Explain(const v1::ElementMap& expected, const v1::ElementMap& actual, const std::vector<v1::Rect>& masks,
             v1::Comparison& comparison);

}  // namespace retake
