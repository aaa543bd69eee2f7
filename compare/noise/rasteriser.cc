#include "compare/noise/rasteriser.h"

namespace retake::compare {
namespace {

// Every line of text is crossed by a sampled row.
constexpr int kSampleStride = 7;
// A pixel is fine detail if it is this far from both its neighbours in the row.
constexpr int kDetailStep = 20;
// How many such pixels of the sample must be equal: a few words' worth, and more for each one rounded differently.
constexpr int kMinEqual = 48;
constexpr int kEqualPerRounded = 24;
// An edit leaves a few rounded pixels. Any number of equal ones, as in a large bitmap, cannot outvote more than this.
constexpr int kMaxRounded = 30;
// Lower than any level of #111.
constexpr int kNearlyFull = 17;

bool IsFineDetail(const Pixel* pixel) {
  return std::abs(pixel[0][1] - pixel[-1][1]) > kDetailStep && std::abs(pixel[0][1] - pixel[1][1]) > kDetailStep;
}

// A bitmap has fine detail too, which all rasterisers copy alike.
bool IsBesideFlatGround(const Pixel* pixel) { return Equal(pixel[1], pixel[2]) || Equal(pixel[-1], pixel[-2]); }

// So do they an upright border, which is taller than the stem of a letter.
bool IsOnRule(const Image& image, cv::Point point) {
  const cv::Point half(0, 8);
  return (Bounds(image).contains(point - half) && Runs(image, point - half, half)) ||
         (Bounds(image).contains(point + half) && Runs(image, point + half, half));
}

// A grey, or a tint of a primary colour.
bool IsPlain(const Pixel& pixel) { return pixel[0] == pixel[1] || pixel[1] == pixel[2] || pixel[0] == pixel[2]; }

}  // namespace

bool ShareRasteriser(const ImagePair& pair) {
  int rounded = 0;
  int equal = 0;
  int equal_and_plain = 0;
  // Black on white blends with no rounding, and so does a primary colour. Such text is equal in any case.
  bool full_ink = false;
  for (int y = 0; y < pair.actual.rows; y += kSampleStride) {
    const Pixel* expected = pair.expected[y];
    const Pixel* actual = pair.actual[y];
    for (int x = 2; x + 2 < pair.actual.cols; ++x) {
      if (!IsFineDetail(expected + x) || !IsFineDetail(actual + x)) continue;
      const int distance = Distance(expected[x], actual[x]);
      rounded += static_cast<int>(distance > 0 && distance <= kRounding);
      if (distance > 0) continue;
      const bool plain = IsPlain(actual[x]);
      full_ink |= plain && std::min({actual[x][0], actual[x][1], actual[x][2]}) < kNearlyFull;
      if (IsBesideFlatGround(actual + x) && !IsOnRule(pair.actual, {x, y})) ++(plain ? equal_and_plain : equal);
    }
    if (rounded > kMaxRounded) return false;
  }
  return equal + (full_ink ? 0 : equal_and_plain) >= kMinEqual + kEqualPerRounded * rounded;
}

}  // namespace retake::compare
