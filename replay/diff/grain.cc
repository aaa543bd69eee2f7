#include "replay/diff/grain.h"

#include <array>
#include <cmath>
#include <numeric>
#include <ranges>

#include <opencv2/imgproc.hpp>

namespace retake::diff {
namespace {

// A step between neighbours that is typical of continuous tone. Text and drawings have either none or larger ones.
constexpr int kGentleStep = 24;
constexpr int kMaxGrain = 24;

cv::Rect TileBox(const ImagePair& pair, int column, int row) {
  return cv::Rect(column * kTileSize, row * kTileSize, kTileSize, kTileSize) & Bounds(pair.actual);
}

bool HasContinuousTone(const Image& image, const cv::Rect& tile) {
  int gentle = 0;
  for (int y = tile.y; y < tile.br().y; ++y) {
    for (int x = tile.x + 1; x < tile.br().x; ++x) {
      const Pixel& diagonal = image(std::max(y - 1, 0), x - 1);
      gentle += static_cast<int>(!Equal(image(y, x), diagonal) && Distance(image(y, x), diagonal) <= kGentleStep);
    }
    if (gentle * 5 >= tile.area()) return true;
  }
  return false;
}

// Whether most pixels differ, some one way and some the other. A new tint or shadow moves them all one way.
bool IsSpeckled(const ImagePair& pair, const cv::Rect& tile) {
  int lighter = 0;
  int darker = 0;
  for (int y = tile.y; y < tile.br().y; ++y) {
    // Too few pixels are left to make up half.
    if ((lighter + darker + (tile.br().y - y) * tile.width) * 2 < tile.area()) return false;
    const Pixel* expected = pair.expected[y] + tile.x;
    const Pixel* actual = pair.actual[y] + tile.x;
    if (std::memcmp(expected, actual, tile.width * sizeof(Pixel)) == 0) continue;
    for (int x = 0; x < tile.width; ++x) {
      const int step = actual[x][0] + actual[x][1] + actual[x][2] - expected[x][0] - expected[x][1] - expected[x][2];
      lighter += static_cast<int>(step > 0);
      darker += static_cast<int>(step < 0);
    }
    if ((lighter + darker) * 2 >= tile.area() && std::min(lighter, darker) * 16 >= tile.area()) return true;
  }
  return false;
}

// The mean step between neighbouring pixels.
float Detail(const Image& image, const cv::Rect& tile) {
  int sum = 0;
  for (int y = tile.y; y < tile.br().y; ++y) {
    for (int x = tile.x; x < tile.br().x; ++x) sum += std::abs(image(y, x)[1] - Nearest(image, x - 1, y - 1)[1]);
  }
  return static_cast<float>(sum) / static_cast<float>(tile.area());
}

// The difference of each pixel of a tile, a colour channel at a time. Whole arrays of 16 bits vectorise.
class TileSteps {
 public:
  TileSteps(const ImagePair& pair, const cv::Rect& tile) : area_(tile.area()) {
    for (int y = tile.y, index = 0; y < tile.br().y; ++y) {
      const Pixel* expected = pair.expected[y] + tile.x;
      const Pixel* actual = pair.actual[y] + tile.x;
      for (int x = 0; x < tile.width; ++x, ++index) {
        for (int channel = 0; channel < 3; ++channel)
          steps_[channel][index] = static_cast<int16_t>(actual[x][channel] - expected[x][channel]);
      }
    }
  }

  // The mean difference of each channel.
  cv::Vec3f Bias() const { return cv::Vec3f(cv::Vec3i(Sum(0), Sum(1), Sum(2))) / area_; }

  // How far the difference typically strays from its mean. A median, so that a changed letter does not pass for grain.
  float Scatter() const {
    // Times the area, which makes the mean a whole number.
    Plane strays{};
    for (int channel = 0; channel < 3; ++channel) {
      const int16_t mean = Sum(channel);
      for (size_t index = 0; index < strays.size(); ++index) {
        const auto step = static_cast<int16_t>(steps_[channel][index] * area_);
        strays[index] = std::max(strays[index], std::min(Magnitude(step), Magnitude(step - mean)));
      }
    }
    // A tile at the image's edge leaves zeros, which rank first.
    const int rank = static_cast<int>(strays.size()) - area_ + area_ / 2;
    const auto is_below_median = [&](int limit) {
      int16_t count = 0;
      for (const int16_t stray : strays) count = static_cast<int16_t>(count + (stray <= static_cast<int16_t>(limit)));
      return count <= rank;
    };
    const auto limits = std::views::iota(0, kMaxGrain * area_);
    const auto median = std::ranges::partition_point(limits, is_below_median) - limits.begin();
    return static_cast<float>(median) / static_cast<float>(area_);
  }

 private:
  using Plane = std::array<int16_t, size_t{kTileSize} * kTileSize>;
  static_assert(2 * 255 * kTileSize * kTileSize <= INT16_MAX, "a stray must fit in 16 bits");

  static int16_t Magnitude(int value) { return static_cast<int16_t>(std::abs(static_cast<int16_t>(value))); }
  int16_t Sum(int channel) const { return std::accumulate(steps_[channel].begin(), steps_[channel].end(), int16_t{0}); }

  int area_;
  std::array<Plane, 3> steps_{};
};

std::vector<cv::Rect> FindAlteredTiles(const ImagePair& pair, const cv::Mat_<float>& level) {
  std::vector<cv::Point> grainy;
  cv::findNonZero(level, grainy);
  cv::Mat_<cv::Vec3f> bias = cv::Mat_<cv::Vec3f>::zeros(level.size());
  cv::Mat_<cv::Vec2f> detail = cv::Mat_<cv::Vec2f>::zeros(level.size());
  ForEachInParallel(static_cast<int>(grainy.size()), [&](int index) {
    const cv::Point tile = grainy[index];
    const cv::Rect box = TileBox(pair, tile.x, tile.y);
    bias(tile) = TileSteps(pair, box).Bias();
    detail(tile) = {Detail(pair.expected, box), Detail(pair.actual, box)};
  });
  // Averages over nine tiles are steadier, so they are held to tighter limits.
  cv::Mat_<cv::Vec3f> wide_bias;
  cv::blur(bias, wide_bias, {3, 3});
  cv::blur(detail, detail, {3, 3});

  std::vector<cv::Rect> altered;
  for (const cv::Point& tile : grainy) {
    const cv::Rect box = TileBox(pair, tile.x, tile.y);
    const bool patched = box.area() == kTileSize * kTileSize && PhotoDistance(bias(tile)) > 7 + 0.6F * level(tile);
    const bool tinted = PhotoDistance(wide_bias(tile)) > 4.2F + 0.1F * level(tile);
    const auto [softer, sharper] = std::minmax(detail(tile)[0], detail(tile)[1]);
    const bool blurred = sharper > 4 + 2.2F * softer;
    if (patched || tinted || blurred) altered.push_back(box);
  }
  return altered;
}

}  // namespace

Grain MeasureGrain(const ImagePair& pair) {
  const cv::Size tiles((pair.actual.cols + kTileSize - 1) / kTileSize, (pair.actual.rows + kTileSize - 1) / kTileSize);
  Grain grain{.level = cv::Mat_<float>::zeros(tiles)};
  ForEachInParallel(tiles.height, [&](int row) {
    for (int column = 0; column < tiles.width; ++column) {
      const cv::Rect tile = TileBox(pair, column, row);
      if (IsSpeckled(pair, tile) && (HasContinuousTone(pair.expected, tile) || HasContinuousTone(pair.actual, tile))) {
        grain.level(row, column) = TileSteps(pair, tile).Scatter();
      }
    }
  });
  // A photograph spans many tiles. The median drops lone ones, the dilation reaches its rim, and the closing
  // fills its smooth parts.
  cv::medianBlur(grain.level, grain.level, 3);
  if (cv::countNonZero(grain.level) == 0) return grain;
  cv::dilate(grain.level, grain.level, cv::Mat::ones(5, 5, CV_8U));
  cv::morphologyEx(grain.level, grain.level, cv::MORPH_CLOSE, cv::Mat::ones(7, 7, CV_8U));

  grain.altered = FindAlteredTiles(pair, grain.level);
  return grain;
}

}  // namespace retake::diff
