#pragma once

#include <array>
#include <cstdint>

#include "compare/pixels.h"

namespace retake::compare {

// What is known of a pixel's difference. From kAdjoining on, the pixel has changed, and the value is the rule.
enum Verdict : uint8_t {
  kUnchanged,
  // Undecided. Noise could have done it.
  kPlausible,
  // Undecided. Noise does it to the odd pixel only.
  kSuspect,
  // Either of those, in a patch that no rule has objected to.
  kPassed,
  kAdjoining,
  kExact,
  kEdited,
  kFill,
  kNoEdge,
  // From here on, the rule judged a whole patch.
  kSurrounded,
  kSuspects,
  kShadow,
  kOneRasteriser,
  kLine,
  kCorner,
  kGlyph,
  kShade,
  kWeight,
  kHue,
  kInkLevel,
};

// For each verdict from kAdjoining on.
inline constexpr std::array kRuleNames = {
    "adjoining",      "exact", "edited", "fill",  "no-edge", "surrounded", "suspects", "shadow",
    "one-rasteriser", "line",  "corner", "glyph", "shade",   "weight",     "hue",      "ink"};
static_assert(kAdjoining + kRuleNames.size() == kInkLevel + 1);

inline bool IsUndecided(uint8_t verdict) { return verdict == kPlausible || verdict == kSuspect; }
inline bool IsChanged(uint8_t verdict) { return verdict >= kAdjoining; }
inline bool IsChangedPatch(uint8_t verdict) { return verdict >= kSurrounded; }

// A Verdict for each pixel. Around it lies a margin of kUnchanged, so that each pixel has eight neighbours.
using Verdicts = cv::Mat_<uint8_t>;

}  // namespace retake::compare
