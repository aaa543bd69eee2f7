#pragma once

// What the maps of two pictures say of the parts to leave out.

#include <vector>

#include <absl/strings/string_view.h>

#include "retake/v1/element_map.pb.h"
#include "retake/v1/geometry.pb.h"

namespace retake {

// The golden's masks that overlap a present one. Those are still meant, even where a selector has been dropped.
std::vector<v1::Rect> MasksInCommon(const v1::ElementMap& expected, const v1::ElementMap& actual);

// Where an element was and is that now shows the port of `site` in place of another. It is left in the comparison if it
// holds other elements, or if another edit reaches it.
std::vector<v1::Rect> FindNewPorts(const v1::ElementMap& expected, const v1::ElementMap& actual,
                                   absl::string_view site);

bool IsMostlyUnder(const v1::Rect& box, const v1::Rect& mask);

// Whether a mask leaves too little of a picture for a verdict to mean anything.
bool IsNearlyCovered(const v1::Size& picture, const v1::Rect& mask);

}  // namespace retake
