#pragma once

#include <string>
#include <vector>

#include "check/explain/tree.h"

namespace retake::elements {

// Where something was, and where it is. Either is empty if it was not there.
struct Places {
  cv::Rect2d before;
  cv::Rect2d after;
};

// One way in which two maps differ.
struct Cause {
  // The element in the second map if that shows it, or else in the first.
  const Node* node;
  // Such as "button#buy: background-color #0d6efd → #3d5afe".
  std::string text;
  Places places;
  // How far past those it can show, in pixels.
  double reach = 2;
  // It may have pushed others aside.
  bool pushes = false;
  // It may follow from another cause, or show nothing. So it is named only where no other is.
  bool tentative = false;
  // Its text quotes what the element holds.
  bool quotes = false;
  // As in ElementChange.
  bool only_port = false;
};

// How far a shadow, a bullet or a badge is taken to reach, in pixels.
inline constexpr double kSpillReach = 64;

struct Survey {
  std::vector<Cause> causes;
  // The elements whose boxes changed, outermost first.
  std::vector<Cause> displaced;
  // Those of them that changed their size, though nothing in them did.
  std::vector<Cause> resized;
};

// Walks two maps side by side. The result points into the trees.
Survey SurveyMaps(const ElementTree& expected, const ElementTree& actual);

}  // namespace retake::elements
