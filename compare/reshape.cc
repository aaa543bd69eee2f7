#include "compare/reshape.h"

#include <opencv2/imgproc.hpp>

#include "compare/contrast.h"
#include "compare/noise.h"

namespace retake::compare {
namespace {

// The size of a punctuation mark.
constexpr int kMarkSize = 4;
// The share of an edge's contrast by which a spot's worst pixel must change to need little other evidence.
constexpr float kClearPeak = 0.7F;
// Fewer pixels than this may be the tip of a sharp angle, which even one rasteriser draws in two ways.
constexpr int kMinInk = 4;
// Fewer pixels of the edges around it can agree by chance.
constexpr int kMinAgreeing = 4;

// Whether an edge covers only a part of the pixel. That is where rasterisers would disagree.
bool IsSoft(const Image& image, int x, int y) {
  constexpr int kMinContrast = 20;
  constexpr float kMaxCoverage = 0.85F;
  const int contrast = Contrast(image, x, y, 1);
  if (contrast <= kMinContrast) return false;
  int farthest = 0;
  for (int row = y - 1; row <= y + 1; ++row) {
    for (int column = x - 1; column <= x + 1; ++column)
      farthest = std::max(farthest, Distance(image(y, x), Nearest(image, column, row)));
  }
  return static_cast<float>(farthest) < kMaxCoverage * static_cast<float>(contrast);
}

template <typename Test>
int CountWithin(const ImagePair& pair, const cv::Rect& area, Test test) {
  const cv::Rect box = area & Bounds(pair.actual);
  int count = 0;
  for (int y = box.y; y < box.br().y; ++y) {
    for (int x = box.x; x < box.br().x; ++x)
      count += static_cast<int>(test(x, y, Distance(pair.expected(y, x), pair.actual(y, x)) > kRounding));
  }
  return count;
}

int CountUnlike(const ImagePair& pair, const cv::Rect& area) {
  return CountWithin(pair, area, [](int, int, bool differs) { return differs; });
}

// The pixels that lie on a soft edge, and agree.
int CountAgreeing(const ImagePair& pair, const cv::Rect& area) {
  return CountWithin(pair, area, [&](int x, int y, bool differs) {
    return !differs && IsSoft(pair.expected, x, y) && IsSoft(pair.actual, x, y);
  });
}

// A glyph of small text, or the stem of a taller one. A larger one that changes leaves pixels that no edge explains.
bool FitsGlyph(const cv::Rect& box) {
  constexpr int kGlyphSize = 12;
  constexpr int kStemHeight = 20;
  return box.width <= kGlyphSize && box.height <= (box.width < kMarkSize ? kStemHeight : kGlyphSize);
}

bool FitsMark(const Spot& spot) { return std::max(spot.box.width, spot.box.height) <= kMarkSize; }

bool IsNewGlyph(const Spot& spot) {
  constexpr size_t kGlyphInk = 64;
  if (!FitsGlyph(spot.box) || spot.patch.size() > kGlyphInk) return false;
  // A mark that gained or lost ink needs a lower peak: the tail of a comma is faint.
  const bool grown_mark = FitsMark(spot) && spot.clear >= kMinInk && spot.Gain() > 0.15F;
  if (!spot.PeaksAbove(kBlurError, grown_mark ? 0.38F : 0.5F)) return false;

  const cv::Rect around = Grown(spot.box, kSpotMargin);
  const int differing = CountUnlike(spot.pair, around) - static_cast<int>(spot.patch.size());
  // Text has no more soft pixels than this to outvote them with.
  if (4 * differing > around.area()) return false;
  const auto agree = [&](int needed) { return CountAgreeing(spot.pair, around) >= needed; };
  // A glyph fills much of its box, unlike the rounded corner of a border around the text.
  const bool compact = std::ssize(spot.patch) >= std::max(kMinInk, (2 * spot.box.area() + 4) / 5);
  // Its neighbour may be only another dot.
  const int witnesses = grown_mark ? kMinAgreeing / 2 : kMinAgreeing;
  if (!spot.PeaksAbove(kBlurError, kClearPeak)) return compact && agree(witnesses + 2 * differing);
  // With nothing around it, a smaller spot may be a flickering corner.
  constexpr size_t kMinLoneSpot = 8;
  return (differing == 0 && spot.patch.size() >= kMinLoneSpot) || agree(kMinAgreeing + differing);
}

// A mark has few pixels to show, and in a monospaced font its neighbours are far off. So this asks more of the text.
bool IsNewMark(const Spot& spot) {
  const auto ink = static_cast<int>(spot.patch.size());
  if (!FitsMark(spot) || std::ssize(spot.differing) > ink + 1 || !spot.PeaksAbove(kBlurError, 0.33F)) return false;
  const cv::Rect around = Grown(spot.box, 2 * kSpotMargin);
  const int differing = CountUnlike(spot.pair, around) - ink;
  if (spot.PeaksAbove(kBlurError, kClearPeak)) return CountAgreeing(spot.pair, around) >= kMinAgreeing + differing;
  // A tiny chevron beside the text is wider than it is tall, and has more ink.
  const bool upright = spot.box.width > 1 && spot.box.width <= spot.box.height;
  return upright && ink >= kMinInk && ink <= 2 * kMinInk && differing <= 1 &&
         CountAgreeing(spot.pair, around) >= 5 * kMinAgreeing;
}

// A glyph may change in several patches, and faintly. Then it takes text that agrees on both its sides.
bool IsNewAmidText(const Spot& spot) {
  if (!FitsGlyph(spot.box)) return false;
  const cv::Rect glyph = spot.box | cv::boundingRect(spot.differing);
  if (!FitsGlyph(glyph) || !spot.PeaksAbove(kBlurError, 0.38F)) return false;
  const cv::Rect left(glyph.x - kSpotMargin, glyph.y - kSpotMargin, kSpotMargin, glyph.height + 2 * kSpotMargin);
  const cv::Rect right = left + cv::Point(kSpotMargin + glyph.width, 0);
  const auto agrees = [&](const cv::Rect& side) { return CountAgreeing(spot.pair, side) >= kMinAgreeing - 1; };
  return CountUnlike(spot.pair, left) == 0 && CountUnlike(spot.pair, right) == 0 && agrees(left) && agrees(right);
}

// A digit in a badge has no text around it, and the badge's rim may waver. So its own ink must have gone elsewhere:
// from some pixels, and to others.
bool IsNewOnItsOwn(const Spot& spot) {
  constexpr int kMoat = 2;
  constexpr int kMinMoved = 4;
  constexpr float kShare = 0.42F;
  constexpr int kDigitInk = 16;
  if (!FitsGlyph(spot.box) || std::ssize(spot.patch) < std::max(kDigitInk, spot.box.area() / 2)) return false;
  const auto count = [&](int sign) {
    return std::ranges::count_if(spot.patch, [&](cv::Point point) {
      return static_cast<float>(sign * spot.Step(point) - kBlurError) >
             kShare * SharedContrast(spot.pair, point.x, point.y, 1);
    });
  };
  const auto [fewer, more] = std::minmax({count(1), count(-1)});
  return fewer > 0 && fewer + more >= kMinMoved &&
         CountUnlike(spot.pair, Grown(spot.box, kMoat)) == CountUnlike(spot.pair, spot.box);
}

}  // namespace

bool IsReshaped(const Spot& spot) {
  return spot.peak > kFaintStep && (IsNewGlyph(spot) || IsNewMark(spot) || IsNewAmidText(spot) || IsNewOnItsOwn(spot));
}

}  // namespace retake::compare
