#pragma once

#include "harness/page/tabs.h"

namespace retake {

// Keeps each tab's URL, frames and worlds current, and holds the clock while a navigation starts or commits.
// That expectation has the frame's id as its key. Between the two, the document's request is the gate's concern.
class Frames {
 public:
  Frames(PageContext& context, Tabs& tabs);
};

}  // namespace retake
