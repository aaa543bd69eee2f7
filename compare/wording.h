#pragma once

#include <string>
#include <vector>

#include <absl/strings/string_view.h>

#include "retake/v1/comparison.pb.h"

namespace retake {

// Such as "recolored 96x38 at 450,300" or "moved by 0,24: 200x18 at 40,120".
std::string DescribeRegion(const v1::Region& region);

// What differs, a line for each thing: a change of size, then each region's explanations, or the region itself where
// it has none. No line is repeated. Empty if the images are the same.
std::vector<std::string> DescribeComparison(const v1::Comparison& comparison);

// The first of those lines with a count of the rest, or "the same".
std::string SummarizeComparison(const v1::Comparison& comparison);

// Its element and what changed, such as "tr: reordered" or ".total: text".
absl::string_view TopicOfExplanation(absl::string_view line);

}  // namespace retake
