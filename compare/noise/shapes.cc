// The rules for a small shape that became another.

#include "compare/noise/spot_rules.h"

namespace retake::compare {
namespace {

// Whether an edge covers only a part of the pixel. That is where rasterisers would disagree.
bool IsSoft(const Image& image, cv::Point point) {
  constexpr int kMinContrast = 20;
  constexpr float kMaxCoverage = 0.85F;
  const int contrast = Contrast(image, point, 1);
  int farthest = 0;
  for (const int dy : {-1, 0, 1}) {
    for (const int dx : {-1, 0, 1})
      farthest = std::max(farthest, Distance(image(point), Nearest(image, point.x + dx, point.y + dy)));
  }
  return contrast > kMinContrast && static_cast<float>(farthest) < kMaxCoverage * static_cast<float>(contrast);
}

// Whether the soft edges around the spot agree in far more pixels than they differ.
bool HasQuietNeighbours(const Spot& spot) {
  const ImagePair& pair = spot.pair;
  const cv::Rect around = Grown(spot.box, kSpotMargin);
  const auto differs = [&](cv::Point point) { return DistanceAt(pair, point) > kRounding; };
  const auto agrees = [&](cv::Point point) {
    return !differs(point) && IsSoft(pair.expected, point) && IsSoft(pair.actual, point);
  };
  return CountPixels(pair, around, agrees) >= 2 * (1 + CountPixels(pair, around, differs) - std::ssize(spot.patch));
}

}  // namespace

bool HasNewCorner(const Spot& spot) {
  const bool bent = std::min(spot.box.width, spot.box.height) > 1;
  if (!bent || spot.clear < 3 || spot.balance <= 0.5F) return false;
  const float depth = spot.Depth();
  if (depth > 0.6F) return spot.Gain() > 0.13F;
  // A shallower sliver must be even, and on a strong edge.
  return depth > 0.4F && spot.peak > kFaintStep && spot.balance > kMostlyOneWay && spot.Gain() > 0.18F;
}

bool HasNewGlyph(const Spot& spot) {
  // A larger glyph that changes leaves pixels that no edge explains.
  constexpr int kGlyphWidth = 12;
  constexpr int kGlyphHeight = 20;
  // Less than a cut across one stem is a stray pixel.
  constexpr size_t kStemWidth = 2;
  if (spot.box.width > kGlyphWidth || spot.box.height > kGlyphHeight || spot.patch.size() < kStemWidth) return false;
  const float depth = spot.Depth();
  // A glyph fills much of its box, unlike the round corner of a border around the text.
  const bool compact = 5 * std::ssize(spot.patch) >= 2 * int64_t{spot.box.area()};
  // A digit in a badge has no text around it, so it must differ more deeply.
  if (compact && spot.patch.size() >= 8 && depth > 0.5F) return true;
  return spot.peak > kFaintStep && depth > (compact ? 0.33F : 0.7F) && HasQuietNeighbours(spot);
}

}  // namespace retake::compare
