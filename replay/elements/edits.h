#pragma once

#include <vector>

#include "retake/v1/element_map.pb.h"

namespace retake {

// What two maps say of how their pictures are to be compared.
struct Edits {
  // Where an element kept its box but got other text or paint, for CompareOptions::edited.
  std::vector<v1::Rect> paint;
  // Where an element was and is that changed in nothing but the loopback port that it shows, for masks.
  std::vector<v1::Rect> ports;
};

Edits FindEdits(const v1::ElementMap& expected, const v1::ElementMap& actual);

}  // namespace retake
