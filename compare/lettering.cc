#include "compare/lettering.h"

#include <bit>

#include "compare/noise.h"
#include "compare/pixel_verdict.h"

namespace retake::compare {
namespace {

// A word in a new colour has so many pixels that step by more than so many levels.
constexpr int kWordInk = 60;
constexpr int kInkStep = 2 * kClearStep;

// Whether a tile differs far more than those around it, but for the few that one glyph spans.
bool StandsOut(const Tiles& tiles, cv::Point tile) {
  constexpr int kLead = 48;
  constexpr int kGlyphTiles = 4;
  const int own = tiles(tile.y, tile.x).peak - kLead;
  const auto is_rival = [&](const Tile& near) { return static_cast<int>(5 * near.peak >= 4 * own); };
  return own > 0 && tiles.SumAround(tile, 2, is_rival) <= kGlyphTiles;
}

// Whether both images have a colour at some pixel, no further from a point than the next letter is.
bool SurvivesNear(const ImagePair& pair, cv::Point point, const Pixel& color, int tolerance) {
  constexpr int kNextLetter = 10;
  const cv::Rect box = Grown({point, cv::Size(1, 1)}, kNextLetter) & Bounds(pair.actual);
  for (int y = box.y; y < box.br().y; ++y) {
    for (int x = box.x; x < box.br().x; ++x) {
      if (std::max(Distance(pair.expected(y, x), color), Distance(pair.actual(y, x), color)) < tolerance) return true;
    }
  }
  return false;
}

TileSet FindNewGlyph(const ImagePair& pair, const Tiles& tiles, cv::Point tile, const cv::Rect& box) {
  if (!StandsOut(tiles, tile)) return 0;
  const int peak = tiles(tile.y, tile.x).peak;
  const TileSet worst = FindDiffering(pair, box, peak - 1);
  // A tile at the image's edge may have its peak where it overlaps its neighbour.
  if (worst == 0) return 0;
  const cv::Point point = box.tl() + PlaceInTile(std::countr_zero(worst));
  // A glyph trades ink for ground, and both go on unchanged beside it. Compression can take as much from a vivid speck,
  // but then leaves its colour nowhere.
  const auto survives = [&](const Image& image) { return SurvivesNear(pair, point, image(point), peak / 9); };
  const bool traded =
      JudgeDrawnPixel(pair, point.x, point.y) != kDoubtful && survives(pair.expected) && survives(pair.actual);
  return traded ? FindDiffering(pair, box, peak / 2) : 0;
}

// Whether a word's worth of pixels in an area stepped one way in a channel, and the rest did not pay for it.
bool IsRecolored(const ImagePair& pair, const cv::Rect& area, int channel, int sign) {
  constexpr int kRarity = 50;
  // The level past which the ground could not go the other way.
  const int end = sign > 0 ? 0 : UINT8_MAX;
  int inked = 0;
  int opposed = 0;
  int clipped = 0;
  int ink = 0;
  int gross = 0;
  for (int y = area.y; y < area.br().y && kRarity * opposed < area.area(); ++y) {
    const uint8_t* before = &pair.expected(y, area.x)[channel];
    const uint8_t* after = &pair.actual(y, area.x)[channel];
    for (int index = 0; index < area.width * Pixel::channels; index += Pixel::channels) {
      const int step = sign * (after[index] - before[index]);
      inked += static_cast<int>(step > kInkStep);
      opposed += static_cast<int>(step < -kInkStep);
      clipped += static_cast<int>(step <= kInkStep &&
                                  std::min(std::abs(before[index] - end), std::abs(after[index] - end)) <= kClearStep);
      ink += step > kInkStep ? step : 0;
      gross += std::abs(step);
    }
  }
  // What compression takes from a stroke it gives to the ground, unless that is already full or empty.
  return inked >= kWordInk && kRarity * opposed < inked && 5 * ink > 2 * gross && 10 * clipped < area.area() - inked;
}

TileSet FindNewColor(const ImagePair& pair, const Tiles& tiles, cv::Point tile, const cv::Rect& box) {
  const Tile& own = tiles(tile.y, tile.x);
  const int channel = std::ranges::max({0, 1, 2}, {}, [&](int each) { return std::abs(own.steps[each]); });
  const int sign = own.steps[channel] > 0 ? 1 : -1;
  if (own.peak <= kInkStep || sign * own.steps[channel] < kTileArea) return 0;
  // The tiles' sums rule out nearly all grain, at far less cost than their pixels.
  const int net = tiles.SumAround(tile, 1, [&](const Tile& near) { return sign * near.steps[channel]; });
  const bool recolored =
      net > kWordInk * kInkStep && IsRecolored(pair, Grown(box, kTileSize) & Bounds(pair.actual), channel, sign);
  return recolored ? FindDiffering(pair, box, kInkStep) : 0;
}

}  // namespace

TileSet FindNewLettering(const ImagePair& pair, const Tiles& tiles, const cv::Rect& box) {
  const cv::Point tile(box.x / kTileSize, box.y / kTileSize);
  return FindNewGlyph(pair, tiles, tile, box) | FindNewColor(pair, tiles, tile, box);
}

}  // namespace retake::compare
