// The rules for what runs level or upright.

#include "compare/noise/spot_rules.h"

namespace retake::compare {
namespace {

// Fewer like pixels in a row can agree by chance.
constexpr int kShortLine = 8;
// Longer than any stroke of an icon.
constexpr int kLongLine = 32;

// Whether any level or upright run of like pixels that starts in the patch passes `test`, which takes the run's middle,
// a step across it, and its length. A run is followed for kLongLine pixels at most.
template <typename Test>
bool HasRun(const Spot& spot, Test test) {
  const auto starts_one = [&](cv::Point start, cv::Point along) {
    const auto is_alike = [&](int distance) { return AreAlike(spot.pair, start, start + distance * along); };
    // A line may fade in, and have no first pixel. So every few pixels start a run as well.
    if (!is_alike(kShortLine - 1) || (start.dot(along) % kShortLine != 0 && is_alike(-1))) return false;
    int length = 1;
    while (length < kLongLine && is_alike(length)) ++length;
    return length >= kShortLine && test(start + length / 2 * along, cv::Point(along.y, along.x), length);
  };
  return std::ranges::any_of(spot.patch,
                             [&](cv::Point point) { return starts_one(point, {1, 0}) || starts_one(point, {0, 1}); });
}

// Whether `bare` has even ground from `start` outwards, beside an edge, and `shaded` has a shadow that fades out there.
bool CastsShadow(const Spot& spot, const Image& bare, const Image& shaded, cv::Point start, cv::Point out) {
  constexpr int kGroundDepth = 3;
  const auto level = [&](const Image& image, int depth) { return Nearest(image, start + depth * out)[spot.channel]; };
  const int edge = std::abs(level(bare, -1) - level(bare, 0));
  int dither = 0;
  for (int depth = 1; depth <= kGroundDepth; ++depth)
    dither = std::max(dither, std::abs(level(bare, depth) - level(bare, 0)));
  if (edge <= kRounding || dither > kRounding) return false;
  const int sign = level(shaded, 0) > level(bare, 0) ? 1 : -1;
  const auto shade = [&](int depth) { return sign * (level(shaded, depth) - level(bare, depth)); };
  // A smeared edge gives up what the ground takes on. One that gains much is itself the core of a shadow.
  if (shade(-1) < -1 || 2 * shade(-1) >= edge || shade(kGroundDepth) >= shade(0)) return false;
  // An edge that covers a sliver of the next pixel has no tail. A GPU's narrowest blur has a faint one.
  return spot.one_rasteriser ||
         (shade(0) > kBlurError ? shade(1) > dither : dither == 0 && shade(1) > 1 && shade(2) > 0);
}

}  // namespace

bool HasNewLine(const Spot& spot) {
  // The straight parts of an icon differ by up to this share of their contrast.
  constexpr float kStrokeError = 0.09F;
  const int long_line_error = spot.one_rasteriser && spot.balance > kMostlyOneWay ? kRounding : kClearStep + kRounding;
  return HasRun(spot, [&](cv::Point middle, cv::Point across, int length) {
    const int step = spot.Step(middle);
    const int before = spot.Step(middle - across);
    const int after = spot.Step(middle + across);
    // What one flank gained and the other lost is a line that lies a little to one side.
    const int kept = std::min(std::abs(step), std::abs(before + step + after));
    if (length == kLongLine && kept > long_line_error) return true;
    return std::max(std::abs(before), std::abs(after)) <= kRounding &&
           static_cast<float>(kept - kBlurError) > kStrokeError * SharedContrast(spot.pair, middle);
  });
}

bool HasNewShadow(const Spot& spot) {
  const auto& [expected, actual] = spot.pair;
  return HasRun(spot, [&](cv::Point middle, cv::Point across, int length) {
    return length >= 2 * kShortLine && std::ranges::any_of(std::array{across, -across}, [&](cv::Point out) {
             return CastsShadow(spot, expected, actual, middle, out) ||
                    CastsShadow(spot, actual, expected, middle, out);
           });
  });
}

}  // namespace retake::compare
