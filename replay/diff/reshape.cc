#include "replay/diff/reshape.h"

#include "replay/diff/contrast.h"
#include "replay/diff/noise.h"

namespace retake::diff {
namespace {

// The size of a glyph of small text, and the pixels it inks. A larger one that changes leaves some that no edge
// explains.
constexpr int kGlyphSize = 12;
constexpr size_t kGlyphInk = 64;
// The share of an edge's contrast by which the spot's worst pixel must change. A clear peak needs less other evidence.
constexpr float kMinPeak = 0.5F;
constexpr float kClearPeak = 0.7F;
// A punctuation mark that gained or lost ink needs a lower peak: the tail of a comma is faint.
constexpr int kMarkSize = 4;
constexpr float kMinMarkGain = 0.15F;
constexpr float kMinMarkPeak = 0.38F;
// Fewer pixels than this may be the tip of a sharp angle, which even one rasteriser draws in two ways.
constexpr int kMinInk = 4;
// Fewer pixels of the edges around it can agree by chance.
constexpr int kMinAgreeing = 4;
// With nothing around it, a smaller spot may be a flickering corner.
constexpr size_t kMinLoneSpot = 8;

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

}  // namespace

bool IsReshaped(const Spot& spot) {
  const ImagePair& pair = spot.pair;
  const Patch& patch = spot.patch;
  const int size = std::max(spot.box.width, spot.box.height);
  if (size > kGlyphSize || patch.size() > kGlyphInk || spot.peak <= kFaintStep) return false;
  const bool grown_mark = size <= kMarkSize && spot.clear >= kMinInk && spot.Gain() > kMinMarkGain;
  if (!spot.PeaksAbove(kBlurError, grown_mark ? kMinMarkPeak : kMinPeak)) return false;

  int agreeing = 0;
  // The loop counts the patch itself, too.
  int differing = -static_cast<int>(patch.size());
  const cv::Rect around = Grown(spot.box, kSpotMargin) & Bounds(pair.actual);
  for (int y = around.y; y < around.br().y; ++y) {
    for (int x = around.x; x < around.br().x; ++x) {
      if (Distance(pair.expected(y, x), pair.actual(y, x)) > kRounding) {
        ++differing;
      } else if (IsSoft(pair.expected, x, y) && IsSoft(pair.actual, x, y)) {
        ++agreeing;
      }
    }
  }
  // A glyph fills much of its box, unlike the rounded corner of a border around the text.
  const bool compact = std::ssize(patch) >= std::max(kMinInk, (2 * spot.box.area() + 4) / 5);
  if (!spot.PeaksAbove(kBlurError, kClearPeak)) return compact && agreeing >= kMinAgreeing + 2 * differing;
  return agreeing >= kMinAgreeing + differing || (differing == 0 && patch.size() >= kMinLoneSpot);
}

}  // namespace retake::diff
