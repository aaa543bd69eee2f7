#include "replay/diff/stripes.h"

#include <bit>
#include <map>
#include <ranges>
#include <utility>

#include "replay/diff/noise.h"

namespace retake::diff {
namespace {

// Less than the height of a row.
constexpr int kStripeStride = 12;
// Grounds that differ by more are no stripes, and would hide too much.
constexpr int kMaxStripeStep = 48;
constexpr int kMinStripeSamples = 8;
// No flat sample need lie this near a table's edge, as where a shadow falls on it.
constexpr int kUnsampledRim = 4 * kStripeStride;

// Where one flat colour became another.
struct Recoloring {
  Pixel from;
  Pixel to;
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
      const Pixel& from = pair.expected(y, x);
      const Pixel& to = pair.actual(y, x);
      if (Distance(from, to) <= kRounding || !is_flat(pair.expected) || !is_flat(pair.actual)) continue;
      Recoloring& recoloring = found.try_emplace({color(from), color(to)}, Recoloring{from, to}).first->second;
      recoloring.box |= cv::Rect(x, y, 1, 1);
      ++recoloring.samples;
    }
  }
  std::erase_if(found, [](const auto& entry) { return entry.second.samples < kMinStripeSamples; });
  return found;
}

// The band, and as many rows above it as both images have, up to the height of a stripe.
ImagePair WithStripeAbove(ImagePair band) {
  int rows = kMaxStripeHeight;
  for (const Image& image : {band.expected, band.actual}) {
    cv::Size whole;
    cv::Point place;
    image.locateROI(whole, place);
    rows = std::min(rows, place.y);
  }
  return {band.expected.adjustROI(rows, 0, 0, 0), band.actual.adjustROI(rows, 0, 0, 0)};
}

}  // namespace

void ForgetSwappedStripes(const ImagePair& band, PixelSet& changes) {
  // The band may hold one stripe only.
  const ImagePair sampled = WithStripeAbove(band);
  const cv::Point origin(0, sampled.actual.rows - band.actual.rows);
  const Recolorings recolorings = SampleRecolorings(sampled);
  if (recolorings.empty()) return;
  const auto found = std::views::values(recolorings);
  const Recoloring& there = *std::ranges::max_element(found, {}, &Recoloring::samples);
  const int step = Distance(there.from, there.to);
  // Rasterisers may round a translucent stripe differently.
  const auto back = std::ranges::find_if(found, [&](const Recoloring& other) {
    return std::max(Distance(other.from, there.to), Distance(other.to, there.from)) <= 1;
  });
  if (step > kMaxStripeStep || back == found.end()) return;
  const cv::Rect table = (Grown(there.box | (*back).box, kUnsampledRim) - origin) & Bounds(changes);
  if (table.empty()) return;
  // Text lets some of its ground through, so no pixel moves further than the ground does.
  PixelSet within = changes(table);
  within &= FindChanges({band.expected(table), band.actual(table)}, {.color_limit = step + kRounding});
}

}  // namespace retake::diff
