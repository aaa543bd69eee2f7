#include "compare/pixel_verdict.h"

#include "compare/contrast.h"
#include "compare/noise.h"

namespace retake::compare {
namespace {

// Rasterisers disagree on up to half of a pixel's coverage. Something that moved by a pixel changes nearly all of it.
constexpr float kCoverageError = 0.58F;
// The share of a contrast two pixels away that a pixel may take on. In a dense icon, no nearer pixel shows the full
// ink.
constexpr float kSpill = 0.45F;
// The share of an edge's contrast by which a compressed photograph rings beside it.
constexpr float kRinging = 0.35F;
// The levels past the grain's reach and the ringing in which a pixel is doubtful, and as many in which it is suspect.
constexpr float kGrainMargin = 8;

int PhotoDistanceAt(const ImagePair& pair, int x, int y) {
  const auto step = [&](int channel) { return pair.actual(y, x)[channel] - pair.expected(y, x)[channel]; };
  return PhotoDistance(step(0), step(1), step(2));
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

// Such as the page beside a photograph, where its outline may have moved.
bool IsOnFlatGround(const Image& image, int x, int y) {
  int equal = 0;
  for (int row = y - 1; row <= y + 1; ++row) {
    for (int column = x - 1; column <= x + 1; ++column)
      equal += static_cast<int>(Equal(image(y, x), Nearest(image, column, row)));
  }
  return equal > 4;
}

}  // namespace

Verdict JudgeDrawnPixel(const ImagePair& pair, int x, int y) {
  const int distance = Distance(pair.expected(y, x), pair.actual(y, x));
  if (distance <= kBlurError) {
    const bool flat = PhotoDistanceAt(pair, x, y) > kRounding && Contrast(pair.expected, x, y, 3) == 0 &&
                      Contrast(pair.actual, x, y, 3) == 0;
    return flat ? kChanged : kDoubtful;
  }
  const auto excess = static_cast<float>(distance - kBlurError);
  const float contrast = SharedContrast(pair, x, y, 1);
  if (excess <= kCoverageError * contrast) return kDoubtful;
  if (excess <= contrast) return IsTie(pair, x, y) ? kUnchanged : kSuspect;
  if (IsJoint(pair, x, y, distance)) return kUnchanged;
  return excess <= kSpill * SharedContrast(pair, x, y, 2) ? kSuspect : kChanged;
}

TileSet FindCovered(const ImagePair& pair, const cv::Rect& box) {
  if (!Holds(Bounds(pair.actual), Grown(box, 1))) return 0;
  return SelectInTile([&](cv::Point place) {
    const cv::Point first = box.tl() + place;
    const QuadNumbers distance = LargestChannels(Gap(LoadQuad(&pair.expected(first)), LoadQuad(&pair.actual(first))));
    const QuadNumbers contrast = SharedContrasts(pair, first);
    const auto real = [](QuadNumbers numbers) { return __builtin_convertvector(numbers, QuadReals); };
    return (contrast > 0) & (real(distance - kBlurError) <= kCoverageError * real(contrast));
  });
}

Verdict JudgeGrainyPixel(const ImagePair& pair, int x, int y, int reach) {
  const int distance = PhotoDistanceAt(pair, x, y);
  if (distance > kFaintStep && (IsOnFlatGround(pair.expected, x, y) || IsOnFlatGround(pair.actual, x, y)))
    reach = std::min(reach, kFaintStep);
  const auto excess = static_cast<float>(distance - reach);
  if (excess <= 0) return kUnchanged;
  const float unexplained = excess - kRinging * SharedContrast(pair, x, y, 1);
  if (unexplained <= kGrainMargin) return kDoubtful;
  return unexplained <= 2 * kGrainMargin ? kSuspect : kChanged;
}

}  // namespace retake::compare
