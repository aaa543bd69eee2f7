#include "replay/diff/grain.h"

#include <opencv2/imgproc.hpp>

#include "replay/diff/noise.h"

namespace retake::diff {
namespace {

// Grain can reach so many levels, plus a multiple of the worst pixel in the typical tile nearby.
constexpr float kMinReach = 12;
constexpr float kReachPerPeak = 1.5F;
// Differences that are larger all over are another picture.
constexpr uint8_t kMaxPeak = 80;

template <typename Read>
auto MapOf(const Tiles& tiles, Read read) {
  cv::Mat_<decltype(read(Tile()))> map(tiles.size());
  for (int row = 0; row < map.rows; ++row) {
    for (int column = 0; column < map.cols; ++column) map(row, column) = read(tiles(row, column));
  }
  return map;
}

cv::Mat Square(int size) { return cv::Mat::ones(size, size, CV_8U); }

// A photograph spans many tiles. The median drops lone ones, the dilation reaches its rim, and the closing fills its
// smooth parts.
PixelSet FindPhotographs(const Tiles& tiles) {
  PixelSet found = MapOf(tiles, [](const Tile& tile) -> uint8_t { return tile.speckled ? 255 : 0; });
  cv::medianBlur(found, found, 3);
  if (cv::countNonZero(found) == 0) return found;
  cv::dilate(found, found, Square(5));
  cv::morphologyEx(found, found, cv::MORPH_CLOSE, Square(15));
  return found;
}

float MeanDistance(const cv::Vec3s& steps) { return PhotoDistance<float>(steps[0], steps[1], steps[2]) / kTileArea; }

PixelSet FindAlteredTiles(const Tiles& tiles, const cv::Mat_<uint8_t>& peaks) {
  // Averages over nine tiles are steadier, so they are held to tighter limits.
  auto wide_steps = MapOf(tiles, [](const Tile& tile) { return tile.steps; });
  auto detail = MapOf(tiles, [](const Tile& tile) { return tile.detail; });
  cv::blur(wide_steps, wide_steps, {3, 3});
  cv::blur(detail, detail, {3, 3});

  PixelSet altered = PixelSet::zeros(tiles.size());
  for (int row = 0; row < altered.rows; ++row) {
    for (int column = 0; column < altered.cols; ++column) {
      const float peak = peaks(row, column);
      if (peak == 0) continue;
      const Tile& tile = tiles(row, column);
      // Such as a button on top of the photograph.
      const bool refilled =
          tile.detail == cv::Vec2s() && tile.peak > kClearStep && MeanDistance(tile.steps) > kRounding;
      const bool patched = MeanDistance(tile.steps) > 7 + 0.4F * peak;
      const bool tinted = MeanDistance(wide_steps(row, column)) > 4.2F + 0.04F * peak;
      const auto [softer, sharper] = std::minmax(detail(row, column)[0], detail(row, column)[1]);
      const bool blurred = sharper > 3 * kTileArea + 2.2 * softer;
      if (refilled || patched || tinted || blurred) altered(row, column) = 255;
    }
  }
  return altered;
}

}  // namespace

Grain MeasureGrain(const Tiles& tiles) {
  const PixelSet photographs = FindPhotographs(tiles);
  if (cv::countNonZero(photographs) == 0) return {.reach = photographs, .altered = photographs};
  cv::Mat_<uint8_t> peaks = MapOf(tiles, [](const Tile& tile) { return std::min(tile.photo_peak, kMaxPeak); });
  // The median is taller than a line of text, so that a changed one does not pass for grain.
  cv::medianBlur(peaks & photographs, peaks, 5);
  cv::dilate(peaks, peaks, Square(5));
  peaks = cv::max(peaks, photographs / 255);
  return {.reach = (peaks * kReachPerPeak + kMinReach) & (peaks > 0), .altered = FindAlteredTiles(tiles, peaks)};
}

}  // namespace retake::diff
