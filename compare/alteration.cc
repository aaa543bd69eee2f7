#include "compare/alteration.h"

#include "compare/contrast.h"
#include "compare/noise.h"

namespace retake::compare {
namespace {

// The mean PhotoDistance of steps that were summed over so many pixels.
float MeanDistance(const cv::Vec3f& steps, int pixels) {
  return PhotoDistance(steps[0], steps[1], steps[2]) / static_cast<float>(pixels);
}

bool IsCovered(const Tile& tile, float peak) {
  const float mean = MeanDistance(tile.steps, kTileArea);
  // Such as a button on top of the photograph.
  const bool refilled = tile.detail == cv::Vec2s() && tile.peak > kClearStep && mean > kRounding;
  // Such as a shadow that came or went beside it.
  const bool shaded = std::min(tile.detail[0], tile.detail[1]) == 0 && mean > 5;
  return refilled || shaded || mean > 7 + 0.3F * peak;
}

// A hue that compression smears along an edge is cut off where a channel is full or empty. That moves its mean.
cv::Vec3i ClippedSteps(const ImagePair& pair, const cv::Rect& area) {
  const auto is_clipped = [](int level) { return level <= kClearStep || level >= UINT8_MAX - kClearStep; };
  const cv::Rect box = area & Bounds(pair.actual);
  cv::Vec3i steps;
  for (int y = box.y; y < box.br().y; ++y) {
    for (int x = box.x; x < box.br().x; ++x) {
      for (int channel = 0; channel < 3; ++channel) {
        const int before = pair.expected(y, x)[channel];
        const int after = pair.actual(y, x)[channel];
        if (is_clipped(before) || is_clipped(after)) steps[channel] += after - before;
      }
    }
  }
  return steps;
}

// Whether an area's pixels moved far both ways between two channels: a stroke lost its hue, and its ground took it on.
bool IsSmeared(const ImagePair& pair, const cv::Rect& area, int gaining, int losing) {
  constexpr int kRarity = 24;
  const cv::Rect box = area & Bounds(pair.actual);
  int forth = 0;
  int back = 0;
  for (int y = box.y; y < box.br().y; ++y) {
    for (int x = box.x; x < box.br().x; ++x) {
      const cv::Vec4i step = cv::Vec4i(pair.actual(y, x)) - cv::Vec4i(pair.expected(y, x));
      const int hue = step[gaining] - step[losing];
      if (std::abs(hue) > kFaintStep) (hue > 0 ? forth : back) += std::abs(hue);
    }
  }
  return kRarity * back > forth;
}

// The sums over a tile and those around it. They are steadier than its own, so they are held to tighter limits.
struct Block {
  Block(const Tiles& tiles, cv::Point middle)
      : box(tiles.Around(middle, 1).tl() * kTileSize, tiles.Around(middle, 1).size() * kTileSize),
        steps(tiles.SumAround(middle, 1, [](const Tile& tile) { return cv::Vec3i(tile.steps); })),
        gross(tiles.SumAround(middle, 1, [](const Tile& tile) { return int{tile.gross}; })),
        detail(tiles.SumAround(middle, 1, [](const Tile& tile) { return cv::Vec2i(tile.detail); })),
        sharpness(tiles.SumAround(middle, 1, [](const Tile& tile) { return tile.sharpness; })) {}

  bool IsTinted(const ImagePair& pair, float peak) const {
    const float limit = 4.2F + 0.04F * peak;
    // Over so wide an area, compression keeps hue nearly as well as brightness.
    const auto is_new_hue = [&](const cv::Vec3i& sums) {
      return 0.7 * cv::norm(sums, cv::NORM_INF) > limit * static_cast<float>(box.area());
    };
    return MeanDistance(steps, box.area()) > limit ||
           (is_new_hue(steps) && is_new_hue(steps - ClippedSteps(pair, box)));
  }

  // Such as by a word. Compression smears a hue, but what one tile gains of it those around it lose.
  bool IsColored(const ImagePair& pair, const Tile& middle) const {
    if (middle.peak <= 3 * kFaintStep) return false;
    const auto [least, most] = std::ranges::minmax({0, 1, 2}, {}, [&](int channel) { return middle.steps[channel]; });
    const int own = middle.steps[most] - middle.steps[least];
    return own > 18 * kTileArea && steps[most] - steps[least] > own && !IsSmeared(pair, box, most, least);
  }

  // Compression, too, smooths a texture away if it is faint or lies in the hue. It leaves other edges.
  bool IsBlurred(const Tile& middle) const {
    const auto fell = [&](const cv::Vec2i& sums, int faint, double ratio) {
      return std::max(sums[0], sums[1]) > faint * box.area() + ratio * std::min(sums[0], sums[1]);
    };
    return fell(detail, 3, 2.2) || (2 * middle.photo_peak > middle.peak && fell(sharpness, 120, 2.8));
  }

  // Such as a fine texture that moved. Compression that errs by as much as the detail does not leave as much of it.
  bool IsUnrelated() const {
    const auto [less, more] = std::minmax(detail[0], detail[1]);
    return gross > 5 * box.area() && gross > more && 16 * less > 15 * more;
  }

  cv::Rect box;
  cv::Vec3i steps;
  int gross;
  cv::Vec2i detail;
  cv::Vec2i sharpness;
};

// Whether a tile is much more like what lay a pixel away than like what lay in its place.
bool HasSlipped(const ImagePair& pair, const cv::Rect& tile) {
  if (!Holds(Bounds(pair.actual), Grown(tile, 1))) return false;
  const auto error = [&](int dx, int dy) {
    int sum = 0;
    for (int y = tile.y; y < tile.br().y; ++y) {
      const uint8_t* before = pair.expected.ptr(y + dy, tile.x + dx);
      const uint8_t* after = pair.actual.ptr(y, tile.x);
      for (size_t index = 0; index < kTileSize * sizeof(Pixel); ++index) sum += std::abs(before[index] - after[index]);
    }
    return sum;
  };
  return 2 * (std::min({error(1, 0), error(-1, 0), error(0, 1), error(0, -1)}) + kTileArea) < error(0, 0);
}

// Whether a pixel lies on a straight line in both images, or on flat ground in one.
bool LooksDrawn(const ImagePair& pair, cv::Point point) {
  return Runs(pair, point, {1, 0}) || Runs(pair, point, {0, 1}) || IsFlatAt(pair.expected, point) ||
         IsFlatAt(pair.actual, point);
}

// Whether so many drawn pixels took a clear step one way, and next to none the other, as ringing would.
bool StepsOneWay(const ImagePair& pair, const cv::Rect& area, int needed) {
  constexpr int kRarity = 16;
  // Rasterisers scale a picture with different filters, which spread its straight edges by this share.
  constexpr float kResampling = 0.06F;
  const cv::Rect box = area & Bounds(pair.actual);
  int lighter = 0;
  int darker = 0;
  for (int y = box.y; y < box.br().y; ++y) {
    for (int x = box.x; x < box.br().x; ++x) {
      const int step = pair.actual(y, x)[1] - pair.expected(y, x)[1];
      if (std::abs(step) <= kClearStep + kRounding || !LooksDrawn(pair, {x, y})) continue;
      if (static_cast<float>(std::abs(step)) > kResampling * SharedContrast(pair, x, y, 1))
        ++(step > 0 ? lighter : darker);
    }
  }
  return std::max(lighter, darker) >= needed + kRarity * std::min(lighter, darker);
}

// A border or a shadow is too thin to move the mean of the tiles that it shares with the photograph.
bool HasNewFrame(const ImagePair& pair, const cv::Rect& tile) {
  return StepsOneWay(pair, tile, 6) && StepsOneWay(pair, Grown(tile, 12), 60);
}

}  // namespace

bool IsAltered(const ImagePair& pair, const Tiles& tiles, int row, int column, int peak) {
  const Tile& tile = tiles(row, column);
  if (IsCovered(tile, static_cast<float>(peak))) return true;
  const Block block(tiles, {column, row});
  if (block.IsTinted(pair, static_cast<float>(peak)) || block.IsColored(pair, tile) || block.IsBlurred(tile) ||
      block.IsUnrelated())
    return true;
  const cv::Rect box(column * kTileSize, row * kTileSize, kTileSize, kTileSize);
  return (tile.speckled && tile.photo_peak > kFaintStep && HasSlipped(pair, box)) ||
         (tile.grounded && tile.photo_peak > kClearStep && HasNewFrame(pair, box));
}

}  // namespace retake::compare
