#include "compare/spot.h"

#include <array>
#include <cmath>
#include <span>

#include <opencv2/imgproc.hpp>

#include "compare/contrast.h"

namespace retake::compare {
namespace {

// Added to each edge's contrast, so that a few levels on a faint edge are no large share of it.
constexpr float kContrastFloor = 12;
// Most noise has a lower balance than this, and is not worth measuring further.
constexpr float kCancelled = 0.3F;
// Surroundings with more differences than this, as in hatching, are other things than the patch.
constexpr size_t kMaxCompany = 512;

// A count down one column of a spot fits in a byte, and a sum of levels over its patch in two.
static_assert(kMaxPatchSize + 2 * kSpotMargin <= UINT8_MAX && kMaxPatchSize <= kMaxCompany);

// The correlation between the level of pixels and their step.
float Correlate(std::span<const int16_t> before, std::span<const int16_t> after) {
  int levels = 0;
  int steps = 0;
  int level_squares = 0;
  int step_squares = 0;
  int products = 0;
  for (size_t index = 0; index < before.size(); ++index) {
    const auto level = static_cast<int16_t>(after[index] + before[index]);
    const auto step = static_cast<int16_t>(after[index] - before[index]);
    levels += level;
    steps += step;
    level_squares += level * level;
    step_squares += step * step;
    products += level * step;
  }
  const auto spread = [&](int64_t sum_of_products, int64_t a, int64_t b) {
    return static_cast<float>(sum_of_products * std::ssize(before) - a * b);
  };
  return std::abs(spread(products, levels, steps)) /
         std::sqrt(spread(level_squares, levels, levels) * spread(step_squares, steps, steps) + 1);
}

// How many pixels of an area differ by more than rounding or grain, and how many of those have certainly changed.
struct Census {
  size_t unexplained = 0;
  int changed = 0;
};

Census TakeCensus(const Verdicts& verdicts, const cv::Rect& around) {
  // The box of a long stroke takes in fills that are far from it. Only other strokes speak for that.
  constexpr int kMaxCompactArea = 40 * 40;
  const uint8_t also_changed = around.area() > kMaxCompactArea ? kRedrawn : kChanged;
  static constexpr Quad kPlaces = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  Census census;
  for (int x = around.x; x < around.br().x; x += sizeof(Quad)) {
    const Quad within = std::bit_cast<Quad>(kPlaces < static_cast<uint8_t>(around.br().x - x)) & 1;
    Quad unexplained = {};
    Quad changed = {};
    for (int y = around.y; y < around.br().y; ++y) {
      const Quad row = LoadQuad(&verdicts(y, x));
      unexplained += within & std::bit_cast<Quad>(row != uint8_t{kUnchanged});
      changed += within & std::bit_cast<Quad>(row == uint8_t{kRedrawn} || row == also_changed);
    }
    for (size_t place = 0; place < sizeof(Quad); ++place) {
      census.unexplained += unexplained[place];
      census.changed += changed[place];
    }
  }
  return census;
}

// The `count` unexplained pixels of `around`.
Patch FindCompany(const Verdicts& verdicts, const cv::Rect& around, size_t count) {
  Patch company(count + 1);
  cv::Point* next = company.data();
  for (int y = around.y; y < around.br().y; ++y) {
    const uint8_t* row = verdicts[y];
    for (int x = around.x; x < around.br().x; ++x) {
      *next = {x, y};
      next += static_cast<int>(row[x] != kUnchanged);
    }
  }
  company.pop_back();
  return company;
}

// `sign` is that of the patch's own net step.
void AddUpSurroundings(Spot& spot, const Verdicts& verdicts, int sign) {
  const ImagePair& pair = spot.pair;
  const cv::Rect around = Grown(spot.box, kSpotMargin) & Bounds(pair.actual);
  const Census census = TakeCensus(verdicts, around);
  spot.changed = census.changed;
  const bool alone = census.unexplained == spot.patch.size() || census.unexplained > kMaxCompany;
  Patch company = alone ? spot.patch : FindCompany(verdicts, around, census.unexplained);
  int net = 0;
  int gross = 0;
  int clear = 0;
  size_t kept = 0;
  for (const cv::Point point : company) {
    const int step = pair.actual(point)[spot.channel] - pair.expected(point)[spot.channel];
    if (std::abs(step) <= kRounding) continue;
    company[kept++] = point;
    clear += static_cast<int>(std::abs(step) > kClearStep);
    net += step;
    gross += std::abs(step);
  }
  company.resize(kept);
  spot.differing = std::move(company);
  spot.clear = clear;
  spot.net = sign * net;
  spot.density = static_cast<float>(clear) / static_cast<float>(around.area());
  spot.balance = static_cast<float>(spot.net) / static_cast<float>(gross + 1);
}

}  // namespace

float Spot::Gain() const {
  if (balance < kCancelled) return 0;
  float contrast = 0;
  for (const auto& [x, y] : differing) contrast += kContrastFloor + SharedContrast(pair, x, y, 1);
  return static_cast<float>(net) / contrast;
}

float Spot::Proportion() const {
  if (balance < kCancelled) return 0;
  // The neighbours bring in the background, and a stroke's middle if only its flanks changed.
  using Readings = std::array<int16_t, 4 * kMaxCompany>;
  const auto neighbours_in = [&](const Image& image, Readings& levels) {
    const auto stride = static_cast<ptrdiff_t>(image.step);
    const cv::Rect inner = Grown(Bounds(image), -1);
    size_t count = 0;
    for (const cv::Point& point : differing) {
      if (!inner.contains(point)) continue;
      const uint8_t* level = &image(point)[channel];
      for (const ptrdiff_t way : {ptrdiff_t{Pixel::channels}, -ptrdiff_t{Pixel::channels}, stride, -stride})
        levels[count++] = level[way];
    }
    return std::span(levels).first(count);
  };
  Readings before;
  Readings after;
  return Correlate(neighbours_in(pair.expected, before), neighbours_in(pair.actual, after));
}

int Spot::Distinct() const {
  if (balance < kCancelled) return 0;
  return static_cast<int>(std::ranges::count_if(differing, [&](cv::Point point) {
    return std::abs(Step(point)) > kClearStep && !RepeatsNeighbour(pair, point);
  }));
}

bool Spot::PeaksAbove(int levels, float share) const {
  return std::ranges::any_of(patch, [&](cv::Point point) {
    const auto excess = static_cast<float>(Distance(pair.expected(point), pair.actual(point)) - levels);
    return excess > 0 && excess > share * SharedContrast(pair, point.x, point.y, 1);
  });
}

Spot MeasureSpot(const ImagePair& pair, const Verdicts& verdicts, const Patch& patch) {
  Spot spot{.pair = pair, .patch = patch, .box = cv::boundingRect(patch)};
  using Sums [[gnu::vector_size(sizeof(Levels))]] = uint16_t;
  Sums gross = {};
  Sums risen = {};
  Quad peaks = {};
  for (const cv::Point& point : patch) {
    const Quad before = LoadOne(&pair.expected(point));
    const Quad after = LoadOne(&pair.actual(point));
    peaks = Max(peaks, Gap(before, after));
    gross += std::bit_cast<Sums>(WidenedLevels(Gap(before, after)));
    risen += std::bit_cast<Sums>(WidenedLevels(after - Min(before, after)));
  }
  spot.peak = LargestChannels(peaks)[0];
  for (int channel = 1; channel < Pixel::channels; ++channel) {
    if (gross[channel] > gross[spot.channel]) spot.channel = channel;
  }
  AddUpSurroundings(spot, verdicts, std::clamp(2 * risen[spot.channel] - gross[spot.channel], -1, 1));
  return spot;
}

}  // namespace retake::compare
