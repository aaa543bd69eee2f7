#include "compare/rows/grounds.h"

#include <bit>
#include <map>
#include <ranges>
#include <utility>

namespace retake::compare {
namespace {

// Less than the height of a row.
constexpr int kGroundStride = 12;
constexpr int kMinGroundSamples = 8;
// No flat sample need lie this near a table's edge, as where a shadow falls on it.
constexpr int kUnsampledRim = 4 * kGroundStride;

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
  for (int y = 0; y < pair.actual.rows; y += kGroundStride) {
    for (int x = 1; x < pair.actual.cols; x += kGroundStride) {
      const auto is_flat = [&](const Image& image) { return IsFlatAt(image, {x, y}); };
      const Pixel& from = pair.expected(y, x);
      const Pixel& to = pair.actual(y, x);
      if (Distance(from, to) <= kRounding || !is_flat(pair.expected) || !is_flat(pair.actual)) continue;
      Recoloring& recoloring = found.try_emplace({color(from), color(to)}, Recoloring{from, to}).first->second;
      recoloring.box |= cv::Rect(x, y, 1, 1);
      ++recoloring.samples;
    }
  }
  std::erase_if(found, [](const auto& entry) { return entry.second.samples < kMinGroundSamples; });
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

// Whether the actual image shades evenly, in a pixel's column, over so many rows.
bool Slopes(const Image& image, cv::Point point, int rows, int step) {
  const auto at = [&](int dy) { return LoadOne(&image(point.y + dy, point.x)); };
  const auto distance = [](Quad a, Quad b) { return LargestChannels(Gap(a, b))[0]; };
  const int slack = kRounding + step / 4;
  const int rise = distance(at(0), at(rows));
  return rise > 0 && std::abs(rise - step) <= slack && 2 * distance(Mean(at(0), at(rows)), at(rows / 2)) <= slack;
}

// These take the band with the rows above it, and give a box of samples.
NewGround FindSwappedStripes(const ImagePair& rows) {
  const Recolorings recolorings = SampleRecolorings(rows);
  if (recolorings.empty()) return {};
  const auto found = std::views::values(recolorings);
  const Recoloring& there = *std::ranges::max_element(found, {}, &Recoloring::samples);
  const int step = Distance(there.from, there.to);
  // Rasterisers may round a translucent stripe differently.
  const auto back = std::ranges::find_if(found, [&](const Recoloring& other) {
    return std::max(Distance(other.from, there.to), Distance(other.to, there.from)) <= 1;
  });
  if (step > kMaxGroundStep || back == found.end()) return {};
  return {there.box | (*back).box, step};
}

NewGround FindStillGradient(const ImagePair& rows, int push) {
  NewGround ground;
  int samples = 0;
  for (int y = 0; y < rows.actual.rows; y += kGroundStride) {
    const int way = y >= std::abs(push) ? -std::abs(push) : std::abs(push);
    if (y + way >= rows.actual.rows) continue;
    for (cv::Point point(0, y); point.x < rows.actual.cols; point.x += kGroundStride) {
      const int step = Distance(rows.expected(point), rows.actual(point));
      if (step == 0 || step > kMaxGroundStep || !Slopes(rows.actual, point, way, step)) continue;
      ground = {ground.box | cv::Rect(point, cv::Size(1, 1)), std::max(ground.step, step)};
      ++samples;
    }
  }
  // The odd shadow slopes too.
  constexpr int kMostAreaPerSample = 8 * kGroundStride * kGroundStride;
  return samples >= std::max(kMinGroundSamples, ground.box.area() / kMostAreaPerSample) ? ground : NewGround();
}

}  // namespace

NewGround FindNewGround(const ImagePair& band, int push) {
  // The band may hold one stripe only.
  const ImagePair rows = WithStripeAbove(band);
  const NewGround stripes = FindSwappedStripes(rows);
  const NewGround gradient = FindStillGradient(rows, push);
  const cv::Rect sampled = stripes.box | gradient.box;
  if (sampled.empty()) return {};
  const cv::Point origin(0, rows.actual.rows - band.actual.rows);
  return {(Grown(sampled, kUnsampledRim) - origin) & Bounds(band.actual), std::max(stripes.step, gradient.step)};
}

}  // namespace retake::compare
