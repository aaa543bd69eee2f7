#include "compare/shadow.h"

#include <array>
#include <ranges>

#include <opencv2/imgproc.hpp>

#include "compare/contrast.h"
#include "compare/noise.h"
#include "compare/spot.h"

namespace retake::compare {
namespace {

// How far the edge must run straight, each way.
constexpr int kHalfSide = 8;
// How far out the ground must be bare.
constexpr int kBareDepth = 4;

// The pixels that lead from an edge at depth -1, through `start`, out onto the ground.
struct Ramp {
  const Image& bare;
  const Image& shaded;
  cv::Point start;
  cv::Point out;

  const Pixel& At(const Image& image, int depth) const { return Nearest(image, start + depth * out); }

  bool IsShadow(bool one_rasteriser) const {
    const int edge = Distance(At(bare, -1), At(bare, 0));
    if (edge <= kRounding) return false;
    const cv::Point along(out.y, out.x);
    const cv::Point far = start + (kBareDepth - 1) * out;
    const cv::Rect ground = cv::boundingRect(std::array{start - kHalfSide * along, far + kHalfSide * along});
    const int dither = Contrast(bare, ground);
    if (dither > kRounding) return false;

    const auto step = [&](int depth, int channel) { return At(shaded, depth)[channel] - At(bare, depth)[channel]; };
    const int channel = std::ranges::max({0, 1, 2}, {}, [&](int each) { return std::abs(step(0, each)); });
    const auto shade = [&](int depth) { return step(0, channel) > 0 ? step(depth, channel) : -step(depth, channel); };
    // A smeared edge gives up what the ground takes on. One that gains much is itself the core of a shadow.
    if (shade(-1) < -1 || 2 * shade(-1) >= edge) return false;
    if (shade(kBareDepth - 1) >= shade(0)) return false;
    if (one_rasteriser) return true;
    // An edge that covers a sliver of the next pixel has no tail. A GPU's narrowest blur has a faint one.
    return shade(0) > kBlurError ? shade(1) > std::min(2 * dither, kRounding)
                                 : dither == 0 && shade(1) > 1 && shade(2) > 0;
  }
};

// Whether a pixel lies in the shadow of a straight edge, which fades out in both images.
bool FadesInBoth(const ImagePair& pair, cv::Point point, cv::Point along) {
  const auto fading_steps = [&](const Image& image, cv::Point out) {
    const auto level = [&](int depth) { return Nearest(image, point + depth * out)[1]; };
    int steps = 0;
    while (steps < 3 && level(steps + 1) > level(steps)) ++steps;
    return steps;
  };
  const auto fades = [&](cv::Point out) {
    const int before = fading_steps(pair.expected, out);
    const int after = fading_steps(pair.actual, out);
    return before > 0 && after > 0 && before + after >= 3;
  };
  const cv::Point across(along.y, along.x);
  return (AreAlike(pair, point, point + kHalfSide * along) || AreAlike(pair, point, point - kHalfSide * along)) &&
         (fades(across) || fades(-across));
}

}  // namespace

bool CrossesNewShadow(const ImagePair& pair, cv::Point point, cv::Point across, bool one_rasteriser) {
  return std::ranges::any_of(std::array{across, -across}, [&](cv::Point out) {
    return Ramp{pair.expected, pair.actual, point, out}.IsShadow(one_rasteriser) ||
           Ramp{pair.actual, pair.expected, point, out}.IsShadow(one_rasteriser);
  });
}

bool IsNewShadow(const ImagePair& pair, const Patch& patch, bool one_rasteriser) {
  const auto lines_edge = [&](cv::Point point, cv::Point along) {
    const auto is_alike = [&](int distance) {
      const cv::Point other = point + distance * along;
      return AreAlike(pair, point, other) && Distance(pair.expected(other), pair.actual(other)) > kRounding;
    };
    // The first is quick to fail on text, and the second on a gradient.
    return is_alike(kHalfSide) && CrossesNewShadow(pair, point, {along.y, along.x}, one_rasteriser) &&
           std::ranges::all_of(std::views::iota(-kHalfSide, kHalfSide), is_alike);
  };
  // A patch lists its pixels as they were reached, so every few of them stand for the rest.
  constexpr size_t kStride = 5;
  for (size_t index = kHalfSide; index < patch.size(); index += kStride) {
    if (lines_edge(patch[index], {1, 0}) || lines_edge(patch[index], {0, 1})) return true;
  }
  return false;
}

bool IsBlurError(const ImagePair& pair, const Patch& patch) {
  constexpr int kNarrowShadowError = 18;
  // Its corners are not straight.
  const int spare = static_cast<int>(patch.size()) / 8;
  int shaded = 0;
  int others = 0;
  for (const cv::Point& point : patch) {
    const int distance = Distance(pair.expected(point), pair.actual(point));
    if (distance <= kBlurError) continue;
    const bool narrow = distance <= kNarrowShadowError && std::ssize(patch) > 2 * kHalfSide;
    ++(narrow && (FadesInBoth(pair, point, {1, 0}) || FadesInBoth(pair, point, {0, 1})) ? shaded : others);
    if (distance > kFaintStep || others > spare) return false;
  }
  return 4 * others <= shaded;
}

}  // namespace retake::compare
