#include "replay/diff/rasteriser.h"

#include "replay/diff/noise.h"

namespace retake::diff {
namespace {

// Every line of text is crossed by a sampled row.
constexpr int kSampleStride = 7;
// A pixel is fine detail if it is this far from both its neighbours in the row.
constexpr int kDetailStep = 20;
// How many such pixels of the sample must be equal: a few words' worth, and more for each one rounded differently.
constexpr int kMinEqual = 64;
constexpr int kEqualPerRounded = 32;
// An edit leaves a few rounded pixels. Any number of equal ones, as in a large bitmap, cannot outvote more than this.
constexpr int kMaxRounded = 30;

bool IsFineDetail(const Pixel* pixel) {
  return std::abs(pixel[0][1] - pixel[-1][1]) > kDetailStep && std::abs(pixel[0][1] - pixel[1][1]) > kDetailStep;
}

}  // namespace

bool ShareRasteriser(const ImagePair& pair) {
  int equal = 0;
  int rounded = 0;
  for (int y = 0; y < pair.actual.rows; y += kSampleStride) {
    const Pixel* expected = pair.expected[y];
    const Pixel* actual = pair.actual[y];
    for (int x = 1; x + 1 < pair.actual.cols; ++x) {
      if (!IsFineDetail(expected + x) || !IsFineDetail(actual + x)) continue;
      const int distance = Distance(expected[x], actual[x]);
      if (distance <= kRounding) ++(distance == 0 ? equal : rounded);
    }
    if (rounded > kMaxRounded) return false;
  }
  return equal >= kMinEqual + kEqualPerRounded * rounded;
}

}  // namespace retake::diff
