#pragma once

#include <vector>

#include "retake/v1/element_map.pb.h"

namespace retake {

// Where an element kept its box but got other text or paint, for CompareOptions::edited.
std::vector<v1::Rect> FindEdits(const v1::ElementMap& expected, const v1::ElementMap& actual);

}  // namespace retake
