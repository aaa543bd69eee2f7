#include "compare/tiles.h"

#include <functional>
#include <numeric>
#include <ranges>

#include "compare/noise.h"

namespace retake::compare {
namespace {

// A step between neighbours that is typical of continuous tone. Text and drawings have either none or larger ones.
constexpr int kGentleStep = 24;
// The most by which the smooth parts of a recompressed photograph differ.
constexpr int kSmoothPeak = 16;

// A tile's channels, row after row. Loops of a fixed length over bytes and 16-bit numbers vectorise.
using Samples = std::array<uint8_t, size_t{kTileArea} * Pixel::channels>;

// An image smaller than a tile is padded with zeros.
Samples Gather(const Image& image, const cv::Rect& box) {
  constexpr size_t kRowBytes = kTileSize * sizeof(Pixel);
  Samples samples;
  if (box.area() == kTileArea) {
    for (int y = 0; y < kTileSize; ++y) std::memcpy(&samples[y * kRowBytes], image.ptr(box.y + y, box.x), kRowBytes);
  } else {
    samples.fill(0);
    image(box).copyTo(cv::Mat(box.size(), image.type(), samples.data(), kRowBytes));
  }
  return samples;
}

// The pixels of a tile but for its first row and column, which have nothing above and to the left.
constexpr int kInnerArea = (kTileSize - 1) * (kTileSize - 1);

// How the green of a tile varies from each pixel to the one diagonally above it.
struct Texture {
  int16_t detail = 0;
  int sharpness = 0;
  // How many pixels take a gentle step, how many of those a mere rounding, and how many no step.
  int gentle = 0;
  int slight = 0;
  int flat = 0;

  // Where a photograph differs by more than a few levels it is busy. An icon, however pale, lies on flat ground.
  bool IsPhotographic(int peak) const {
    constexpr int kMinGentle = 10;
    constexpr int kMaxFlat = 9;
    // Slight steps beside a harsh one are the dithering of a gradient that something is drawn on.
    const int tonal = gentle + flat < kInnerArea ? gentle - slight : gentle;
    return tonal >= kMinGentle && (peak <= kSmoothPeak || flat <= kMaxFlat);
  }
};

Texture TextureOf(const Samples& samples) {
  constexpr int kDiagonal = kTileSize + 1;
  static constexpr auto kInner = [] {
    std::array<uint8_t, kTileArea> inner{};
    for (int pixel = kTileSize; pixel < kTileArea; ++pixel) inner[pixel] = pixel % kTileSize == 0 ? 0 : 255;
    return inner;
  }();
  std::array<uint8_t, kDiagonal + kTileArea> green{};
  for (size_t pixel = 0; pixel < kTileArea; ++pixel) green[kDiagonal + pixel] = samples[4 * pixel + 1];
  int16_t detail = 0;
  int sharpness = 0;
  uint8_t gentle = 0;
  uint8_t slight = 0;
  uint8_t sloped = 0;
  for (int pixel = 0; pixel < kTileArea; ++pixel) {
    const uint8_t step = Gap(green[kDiagonal + pixel], green[pixel]) & kInner[pixel];
    detail = static_cast<int16_t>(detail + step);
    sharpness += step * step;
    gentle += static_cast<uint8_t>(static_cast<uint8_t>(step - 1) < kGentleStep);
    slight += static_cast<uint8_t>(static_cast<uint8_t>(step - 1) < kRounding);
    sloped += static_cast<uint8_t>(step > 0);
  }
  return {detail, sharpness, gentle, slight, kInnerArea - sloped};
}

// The largest step between the upper half and the lower one.
int Unevenness(const Samples& samples) {
  constexpr size_t kHalf = std::tuple_size_v<Samples> / 2;
  uint8_t widest = 0;
  for (size_t index = 0; index < kHalf; ++index) widest = std::max(widest, Gap(samples[index], samples[kHalf + index]));
  return widest;
}

int CountDiffering(const Samples& expected, const Samples& actual) {
  using Pixels = std::array<uint32_t, kTileArea>;
  const auto before = std::bit_cast<Pixels>(expected);
  const auto after = std::bit_cast<Pixels>(actual);
  return std::transform_reduce(before.begin(), before.end(), after.begin(), 0, std::plus(), std::not_equal_to());
}

Tile Survey(const Samples& expected, const Samples& actual, bool thorough) {
  uint8_t peak = 0;
  for (size_t index = 0; index < actual.size(); ++index) peak = std::max(peak, Gap(expected[index], actual[index]));
  if (peak == 0) return {};
  if (peak <= kRounding) {
    const int unevenness = std::max(Unevenness(expected), Unevenness(actual));
    return {.peak = peak, .photo_peak = peak, .smooth = unevenness > 0 && unevenness <= kClearStep};
  }
  if (!thorough && CountDiffering(expected, actual) * 2 < kTileArea) return {.peak = peak, .skimmed = true};

  // A step of one level is only dithering. Beside a strong change, as in text on a gradient, so is one of three in all.
  const int16_t dither = peak > kSmoothPeak ? 3 : 0;
  int16_t least = 255;
  int16_t photo_peak = 0;
  int16_t reds = 0;
  int16_t greens = 0;
  int16_t blues = 0;
  int16_t gross = 0;
  int16_t differing = 0;
  int16_t lighter = 0;
  int16_t darker = 0;
  for (size_t pixel = 0; pixel < kTileArea; ++pixel) {
    const auto step = [&](size_t channel) {
      return static_cast<int16_t>(actual[4 * pixel + channel] - expected[4 * pixel + channel]);
    };
    const auto add = [](int16_t& sum, int16_t term) { sum = static_cast<int16_t>(sum + term); };
    const auto size = [&](size_t channel) { return static_cast<int16_t>(std::abs(step(channel))); };
    const int16_t distance = std::max(size(0), std::max(size(1), size(2)));
    least = std::min(least, distance);
    // Grain never reaches the alpha channel.
    photo_peak = std::max(photo_peak, step(3) == 0 ? PhotoDistance(step(0), step(1), step(2)) : int16_t{255});
    add(reds, step(0));
    add(greens, step(1));
    add(blues, step(2));
    add(gross, BrightnessGap(step(0), step(1), step(2)));
    const auto sum = static_cast<int16_t>(step(0) + step(1) + step(2));
    add(differing, static_cast<int16_t>(sum != 0));
    add(lighter, static_cast<int16_t>(sum > dither && distance > 1));
    add(darker, static_cast<int16_t>(sum < -dither && distance > 1));
  }
  Tile tile{.least = static_cast<uint8_t>(least),
            .peak = peak,
            .photo_peak = static_cast<uint8_t>(photo_peak),
            .steps = {reds, greens, blues},
            .gross = gross};

  const Texture before = TextureOf(expected);
  const Texture after = TextureOf(actual);
  // A new tint or shadow moves all pixels one way.
  tile.speckled = differing * 2 >= kTileArea && std::min(lighter, darker) * 16 >= kTileArea &&
                  (before.IsPhotographic(photo_peak) || after.IsPhotographic(photo_peak));
  tile.detail = {before.detail, after.detail};
  tile.sharpness = {before.sharpness, after.sharpness};
  tile.grounded = std::max(before.flat, after.flat) >= kTileSize;
  return tile;
}

}  // namespace

Tiles::Tiles(const ImagePair& pair)
    : pair_(pair),
      size_((pair.actual.cols + kTileSize - 1) / kTileSize, (pair.actual.rows + kTileSize - 1) / kTileSize),
      tiles_(size_.area()) {
  ForEachInParallel(size_.height, [&](int row) {
    const auto is_equal = [&](int y) {
      return std::memcmp(pair.expected[y], pair.actual[y], pair.actual.cols * sizeof(Pixel)) == 0;
    };
    const cv::Rect box = BoxOf(row, 0);
    if (std::ranges::all_of(std::views::iota(box.y, box.br().y), is_equal)) return;
    for (int column = 0; column < size_.width; ++column) SurveyTile(row, column, false);
  });
}

void Tiles::FinishSkimmed() {
  ForEachInParallel(size_.height, [&](int row) {
    for (int column = 0; column < size_.width; ++column) {
      if ((*this)(row, column).skimmed) SurveyTile(row, column, true);
    }
  });
}

cv::Rect Tiles::BoxOf(int row, int column) const {
  const cv::Size tile(std::min(kTileSize, pair_.actual.cols), std::min(kTileSize, pair_.actual.rows));
  return {{std::min(column * kTileSize, pair_.actual.cols - tile.width),
           std::min(row * kTileSize, pair_.actual.rows - tile.height)},
          tile};
}

void Tiles::SurveyTile(int row, int column, bool thorough) {
  const cv::Rect box = BoxOf(row, column);
  tiles_[row * size_.width + column] = Survey(Gather(pair_.expected, box), Gather(pair_.actual, box), thorough);
}

TileSet FindDiffering(const ImagePair& pair, const cv::Rect& box, int limit) {
  const Samples expected = Gather(pair.expected, box);
  const Samples actual = Gather(pair.actual, box);
  return SelectInTile([&](cv::Point place) {
    const int index = (place.y * kTileSize + place.x) * Pixel::channels;
    return LargestChannels(Gap(LoadQuad(&expected[index]), LoadQuad(&actual[index]))) > limit;
  });
}

}  // namespace retake::compare
