#pragma once

// Reads a transcript for signs of where its run went wrong. It needs no browser.

#include <cstdint>
#include <string>
#include <vector>

#include "recorder/recording.h"

namespace retake {

struct Finding {
  uint32_t step = 0;
  // For programs: page_error, console_error, step_error, failed_request, hit_nothing, changed_nothing, loop or
  // unfinished.
  std::string kind;
  // One line, for people.
  std::string message;
};

// In the order of the steps.
std::vector<Finding> Inspect(const Recording& recording);

// A line for each step, and then one for each finding.
std::vector<std::string> Overview(const Recording& recording, const std::vector<Finding>& findings);

// What the step aimed at, such as `button#buy "Buy now"`. Empty if it aimed at nothing.
std::string DescribeElement(const v1::Step& step);

// What came of a step, in a few words, such as "→ http://localhost/cart, 2 logs". `before` may be null.
std::string DescribeEffect(const v1::Step& step, const v1::Step* before);

}  // namespace retake
