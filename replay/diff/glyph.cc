#include "replay/diff/glyph.h"

#include <bit>

#include "replay/diff/pixel_verdict.h"

namespace retake::diff {
namespace {

// Whether a tile differs far more than those around it, but for the few that one glyph spans.
bool StandsOut(const Tiles& tiles, cv::Point tile) {
  constexpr int kLead = 48;
  constexpr int kGlyphTiles = 4;
  const int own = tiles(tile.y, tile.x).peak - kLead;
  if (own <= 0) return false;
  const cv::Rect around = Grown({tile, cv::Size(1, 1)}, 2) & cv::Rect({}, tiles.size());
  int rivals = 0;
  for (int y = around.y; y < around.br().y; ++y) {
    for (int x = around.x; x < around.br().x; ++x) rivals += static_cast<int>(5 * tiles(y, x).peak >= 4 * own);
  }
  return rivals <= kGlyphTiles;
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

}  // namespace

TileSet FindNewGlyph(const ImagePair& pair, const Tiles& tiles, const cv::Rect& box) {
  const cv::Point tile(box.x / kTileSize, box.y / kTileSize);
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

}  // namespace retake::diff
