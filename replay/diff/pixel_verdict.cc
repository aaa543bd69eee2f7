#include "replay/diff/pixel_verdict.h"

#include "replay/diff/grain.h"
#include "replay/diff/noise.h"

namespace retake::diff {
namespace {

// Rasterisers disagree on up to half of a pixel's coverage. Something that moved by a pixel changes nearly all of it.
constexpr float kCoverageError = 0.58F;
// The share of an edge's contrast that may spill on the second pixel from it.
constexpr float kSpill = 0.15F;
// How far the worst pixels of a photograph stray: in multiples of its grain, and as a share of an edge's contrast.
constexpr float kGrainPeak = 5;
constexpr float kRinging = 0.35F;

cv::Vec3f ColorStep(const ImagePair& pair, int x, int y) {
  const auto step = [&](int channel) {
    return static_cast<float>(pair.actual(y, x)[channel] - pair.expected(y, x)[channel]);
  };
  return {step(0), step(1), step(2)};
}

// Where two translucent lines meet, one rasteriser paints the joint twice and another once.
bool IsJoint(const ImagePair& pair, int x, int y, int distance) {
  int changed = 0;
  const cv::Rect around = Grown({x, y, 1, 1}, 2) & Bounds(pair.actual);
  for (int row = around.y; row < around.br().y; ++row) {
    for (int column = around.x; column < around.br().x; ++column) {
      if (Distance(pair.expected(row, column), pair.actual(row, column)) > kRounding && ++changed > 4) return false;
    }
  }
  return static_cast<float>(3 * distance) <= SharedContrast(pair, x, y, 2);
}

// A slanted edge that is not smoothed, such as a gradient's hard stop, runs through the centres of some pixels. They
// may fall on either side.
bool IsTie(const ImagePair& pair, int x, int y) {
  const auto divides = [&](int dx, int dy) {
    const auto side = [&](int sign, const Pixel& color) {
      return Distance(Nearest(pair.expected, x + sign * dx, y + sign * dy), color) <= kRounding &&
             Distance(Nearest(pair.actual, x + sign * dx, y + sign * dy), color) <= kRounding;
    };
    const Pixel& before = pair.expected(y, x);
    const Pixel& after = pair.actual(y, x);
    return (side(-1, before) && side(1, after)) || (side(-1, after) && side(1, before));
  };
  return divides(1, 0) && divides(0, 1);
}

}  // namespace

Verdict JudgeDrawnPixel(const ImagePair& pair, int x, int y) {
  const int distance = Distance(pair.expected(y, x), pair.actual(y, x));
  if (distance <= kBlurError) {
    const bool flat = PhotoDistance(ColorStep(pair, x, y)) > kRounding && Contrast(pair.expected, x, y, 3) == 0 &&
                      Contrast(pair.actual, x, y, 3) == 0;
    return flat ? kChanged : kDoubtful;
  }
  const auto excess = static_cast<float>(distance - kBlurError);
  const float contrast = SharedContrast(pair, x, y, 1);
  if (excess <= kCoverageError * contrast) return kDoubtful;
  if (excess <= contrast) return IsTie(pair, x, y) ? kUnchanged : kSuspect;
  if (excess <= kSpill * SharedContrast(pair, x, y, 2)) return kSuspect;
  return IsJoint(pair, x, y, distance) ? kUnchanged : kChanged;
}

Verdict JudgeGrainyPixel(const ImagePair& pair, int x, int y, float grain) {
  const float excess = PhotoDistance(ColorStep(pair, x, y)) - 2 * kBlurError - kGrainPeak * grain;
  if (excess <= 0) return kUnchanged;
  // Compression blurs fine detail and rings beside edges, so here an edge in either image counts.
  const auto contrast = static_cast<float>(Contrast(pair.expected, x, y, 1) + Contrast(pair.actual, x, y, 1)) / 2;
  if (excess <= kRinging * contrast) return kDoubtful;
  return excess <= 2 * kRinging * contrast ? kSuspect : kChanged;
}

}  // namespace retake::diff
