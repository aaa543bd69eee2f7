#include "compare/grain.h"

#include <opencv2/imgproc.hpp>

#include "compare/alteration.h"
#include "compare/noise.h"

namespace retake::compare {
namespace {

// Grain can reach so many levels, plus a multiple of the worst pixel in the typical tile nearby.
constexpr float kMinReach = 12;
constexpr float kReachPerPeak = 1.5F;
// Differences that are larger all over are another picture.
constexpr uint8_t kMaxPeak = 80;
// How many tiles from a photograph a faint speck may still be a part of it.
constexpr int kOutskirts = 10;

template <typename Read>
auto MapOf(const Tiles& tiles, Read read) {
  cv::Mat_<decltype(read(Tile()))> map(tiles.size());
  for (int row = 0; row < map.rows; ++row) {
    for (int column = 0; column < map.cols; ++column) map(row, column) = read(tiles(row, column));
  }
  return map;
}

cv::Mat Square(int size) { return cv::Mat::ones(size, size, CV_8U); }

// The parts of `ground` that are connected to `seeds`.
PixelSet Spread(const PixelSet& seeds, const PixelSet& ground) {
  cv::Mat_<int> labels;
  std::vector<uint8_t> seeded(cv::connectedComponents(ground | seeds, labels));
  for (size_t tile = 0; tile < labels.total(); ++tile) seeded[labels[0][tile]] |= seeds[0][tile];
  PixelSet spread(labels.size());
  std::transform(labels[0], labels[0] + labels.total(), spread[0], [&](int label) { return seeded[label]; });
  return spread;
}

// Faint in every channel, unlike a word in a new hue.
bool IsSpeck(const Tile& tile) {
  return tile.peak > kRounding && tile.peak <= 2 * kClearStep && tile.photo_peak <= kClearStep + kRounding &&
         tile.least <= kRounding;
}

// A photograph spans many tiles, so the median drops lone ones.
PixelSet FindSpeckles(const Tiles& tiles) {
  PixelSet speckles = MapOf(tiles, [](const Tile& tile) -> uint8_t { return tile.speckled ? 255 : 0; });
  cv::medianBlur(speckles, speckles, 3);
  return speckles;
}

PixelSet FindPhotographs(const Tiles& tiles, const PixelSet& speckles) {
  // The dilation reaches a photograph's rim.
  PixelSet busy;
  cv::dilate(speckles, busy, Square(5));
  cv::morphologyEx(busy, busy, cv::MORPH_CLOSE, Square(7));
  // Its sky or backdrop hardly differs, but for specks that compression removed.
  PixelSet smooth = MapOf(tiles, [](const Tile& tile) -> uint8_t { return tile.smooth ? 255 : 0; });
  cv::morphologyEx(smooth, smooth, cv::MORPH_CLOSE, Square(3));
  // An even backdrop does not differ at all, and so cuts its specks off from the rest.
  const PixelSet photographs = Spread(busy, smooth);
  PixelSet outskirts;
  cv::dilate(photographs, outskirts, Square(2 * kOutskirts + 1));
  return photographs | (outskirts & MapOf(tiles, [](const Tile& tile) -> uint8_t { return IsSpeck(tile) ? 255 : 0; }));
}

// For each tile, the worst pixel of the typical tile nearby. At least 1 in a photograph, and 0 away from them.
cv::Mat_<uint8_t> TypicalPeaks(const Tiles& tiles, const PixelSet& photographs) {
  const cv::Mat own = MapOf(tiles, [](const Tile& tile) { return std::min(tile.photo_peak, kMaxPeak); }) & photographs;
  cv::Mat near;
  cv::Mat wide;
  cv::medianBlur(own, near, 3);
  cv::medianBlur(own, wide, 5);
  // Grain is coarser along a photograph's edges. But a changed line of text, which is as narrow, stands out far more.
  constexpr int kMaxUnevenness = 3;
  cv::Mat peaks = cv::max(wide, cv::min(near, cv::Mat(wide * kMaxUnevenness)));
  cv::dilate(peaks, peaks, Square(5));
  return cv::max(peaks, photographs / 255);
}

}  // namespace

Grain MeasureGrain(const ImagePair& pair, Tiles& tiles) {
  const PixelSet speckles = FindSpeckles(tiles);
  if (cv::countNonZero(speckles) == 0) return {.reach = speckles, .altered = speckles};
  tiles.FinishSkimmed();
  const cv::Mat_<uint8_t> peaks = TypicalPeaks(tiles, FindPhotographs(tiles, speckles));
  PixelSet altered = PixelSet::zeros(tiles.size());
  ForEachInParallel(altered.rows, [&](int row) {
    for (int column = 0; column < altered.cols; ++column) {
      const int peak = peaks(row, column);
      if (peak > 0 && IsAltered(pair, tiles, row, column, peak)) altered(row, column) = 255;
    }
  });
  return {.reach = (peaks * kReachPerPeak + kMinReach) & (peaks > 0), .altered = altered};
}

}  // namespace retake::compare
