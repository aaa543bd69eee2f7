#include "replay/diff/stripes.h"

#include <bit>
#include <map>
#include <utility>

#include "replay/diff/noise.h"

namespace retake::diff {
namespace {

// Less than the height of a row.
constexpr int kStripeStride = 12;
// Grounds that differ by more are no stripes, and would hide too much.
constexpr int kMaxStripeStep = 48;
constexpr int kMinStripeSamples = 8;

// Where one flat colour became another.
struct Recoloring {
  cv::Rect box;
  int samples = 0;
};

using Recolorings = std::map<std::pair<uint32_t, uint32_t>, Recoloring>;

Recolorings SampleRecolorings(const ImagePair& pair) {
  const auto color = [](const Pixel& pixel) { return std::bit_cast<uint32_t>(pixel.val); };
  Recolorings found;
  for (int y = 0; y < pair.actual.rows; y += kStripeStride) {
    for (int x = 1; x < pair.actual.cols; x += kStripeStride) {
      const auto is_flat = [&](const Image& image) { return Equal(image(y, x), image(y, x - 1)); };
      if (Distance(pair.expected(y, x), pair.actual(y, x)) <= kRounding || !is_flat(pair.expected) ||
          !is_flat(pair.actual))
        continue;
      Recoloring& recoloring = found[{color(pair.expected(y, x)), color(pair.actual(y, x))}];
      recoloring.box |= cv::Rect(x, y, 1, 1);
      ++recoloring.samples;
    }
  }
  std::erase_if(found, [](const auto& entry) { return entry.second.samples < kMinStripeSamples; });
  return found;
}

// The band, and as many rows above it as both images have, up to the height of a stripe.
ImagePair WithStripeAbove(ImagePair band) {
  int rows = 64;
  for (const Image& image : {band.expected, band.actual}) {
    cv::Size whole;
    cv::Point place;
    image.locateROI(whole, place);
    rows = std::min(rows, place.y);
  }
  return {band.expected.adjustROI(rows, 0, 0, 0), band.actual.adjustROI(rows, 0, 0, 0)};
}

int StepBetween(uint32_t a, uint32_t b) { return LargestChannels(Gap(LoadOne(&a), LoadOne(&b)))[0]; }

}  // namespace

void ForgetSwappedStripes(const ImagePair& band, PixelSet& changes) {
  // The band may hold one stripe only.
  const ImagePair sampled = WithStripeAbove(band);
  const cv::Point origin(0, sampled.actual.rows - band.actual.rows);
  const Recolorings recolorings = SampleRecolorings(sampled);
  if (recolorings.empty()) return;
  const auto& [colors, there] =
      *std::ranges::max_element(recolorings, {}, [](const auto& entry) { return entry.second.samples; });
  const int step = StepBetween(colors.first, colors.second);
  // Rasterisers may round a translucent stripe differently.
  const auto back = std::ranges::find_if(recolorings, [from = colors.second, to = colors.first](const auto& entry) {
    return std::max(StepBetween(entry.first.first, from), StepBetween(entry.first.second, to)) <= 1;
  });
  if (step > kMaxStripeStep || back == recolorings.end()) return;
  const cv::Rect table = (Grown(there.box | back->second.box, 2 * kStripeStride) - origin) & Bounds(changes);
  if (table.empty()) return;
  // Text lets some of its ground through, so no pixel moves further than the ground does.
  PixelSet within = changes(table);
  within &= FindChanges({band.expected(table), band.actual(table)}, {.color_limit = step + kRounding});
}

}  // namespace retake::diff
