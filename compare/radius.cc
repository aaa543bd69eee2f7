#include "compare/radius.h"

#include <cmath>
#include <numbers>
#include <optional>
#include <ranges>

#include "compare/contrast.h"

namespace retake::compare {
namespace {

// A larger curve that changes leaves pixels that no edge explains.
constexpr int kMaxRadius = 32;
// How far past the spot a curve may go on, and how far outside the spot its sides may lie.
constexpr int kTail = 3;
constexpr int kInset = 2;
// How far both sides must run straight, and one of them.
constexpr int kShortRun = 3;
constexpr int kLongRun = 16;
// Rasterisers disagree on a radius by up to a pixel.
constexpr float kMinGrowth = 1.4F;

// A straight edge that both images draw alike.
struct Side {
  // A pixel in the box's outermost row or column.
  cv::Point point;
  // The step from the ground to that pixel.
  int rise = 0;
  int length = 0;
};

// One of the four corners that a spot may be.
class Corner {
 public:
  // `across` and `down` lead along the two sides, away from the corner.
  Corner(const Spot& spot, cv::Point across, cv::Point down) : spot_(spot), across_(across), down_(down) {}

  bool HasNewRadius() const {
    const cv::Rect& box = spot_.box;
    const cv::Point tip(across_.x > 0 ? box.x : box.br().x - 1, down_.y > 0 ? box.y : box.br().y - 1);
    const std::optional<Side> top = FindSide(tip + (box.width + kTail) * across_, across_, down_);
    if (!top) return false;
    const std::optional<Side> left = FindSide(tip + (box.height + kTail) * down_, down_, across_);
    if (!left || std::max(top->length, left->length) < kLongRun) return false;
    // The sides of one box are much alike, though a shadow may favour one.
    const float likeness = static_cast<float>(top->rise) / static_cast<float>(left->rise);
    if (likeness < 0.25F || likeness > 4) return false;
    if (RunsPast(*top, *left, across_, down_) || RunsPast(*left, *top, down_, across_)) return false;
    // A badge may sit on the corner.
    if (Contrast(spot_.pair.expected, box) > 2 * Contrast(spot_.pair.expected, top->point.x, top->point.y, 1))
      return false;

    const auto radius = [&](const Image& image) {
      const float area = (CutOff(image, *top, *left, across_, down_) + CutOff(image, *left, *top, down_, across_)) / 2;
      // Pixels do not tell the smallest radii apart.
      return std::sqrt(0.4F + area / (1 - std::numbers::pi_v<float> / 4));
    };
    const auto contrast = static_cast<float>(std::min(std::abs(top->rise), std::abs(left->rise)));
    return std::abs(radius(spot_.pair.expected) - radius(spot_.pair.actual)) > kMinGrowth + kRounding / contrast;
  }

 private:
  int Level(const Image& image, cv::Point point) const { return Nearest(image, point)[spot_.channel]; }

  // The outermost strong edge at `near`, or a little outside it.
  std::optional<Side> FindSide(cv::Point near, cv::Point along, cv::Point inwards) const {
    const ImagePair& pair = spot_.pair;
    const auto edge_at = [&](int depth) {
      const cv::Point point = near + depth * inwards;
      return Side{point, Level(pair.expected, point) - Level(pair.expected, point - inwards)};
    };
    const auto strength = [](const Side& edge) { return std::abs(edge.rise); };
    const auto edges = std::views::iota(-kInset, 2) | std::views::transform(edge_at);
    const int strongest = strength(std::ranges::max(edges, {}, strength));
    if (strongest <= kBlurError) return std::nullopt;
    Side side = *std::ranges::find_if(edges, [&](const Side& edge) { return 2 * strength(edge) >= strongest; });

    const auto holds = [&](cv::Point start) {
      return Bounds(pair.actual).contains(start) && std::abs(spot_.Step(start)) <= 1 + strength(side) / 12 &&
             AreAlike(pair, start, start + side.length * along);
    };
    while (side.length < kLongRun && holds(side.point) && holds(side.point - inwards)) ++side.length;
    return side.length >= kShortRun ? std::optional(side) : std::nullopt;
  }

  // Whether the first side goes on beyond the second, as where two rules cross.
  bool RunsPast(const Side& first, const Side& second, cv::Point along, cv::Point inwards) const {
    const cv::Point beyond = first.point - along * ((first.point - second.point).dot(along) + 1);
    const int rise = Level(spot_.pair.expected, beyond) - Level(spot_.pair.expected, beyond - inwards);
    return std::abs(rise - first.rise) <= kRounding;
  }

  // The area of bare ground within the two sides, as seen from beyond the first.
  float CutOff(const Image& image, const Side& first, const Side& second, cv::Point along, cv::Point inwards) const {
    // A curved hairline is shared by two pixels, and not all rasterisers keep its ink. So half of it hides the rest.
    const float opaque = static_cast<float>(first.rise) / 2;
    const cv::Point span = first.point - second.point;
    float area = 0;
    for (int back = 1; back <= span.dot(along); ++back) {
      const cv::Point start = first.point - back * along;
      const int ground = Level(image, start - inwards);
      float bare = 1;
      for (int depth = 0; depth < -span.dot(inwards) && bare > 0; ++depth) {
        bare -= std::max(0.F, static_cast<float>(Level(image, start + depth * inwards) - ground) / opaque);
        area += std::max(bare, 0.F);
      }
    }
    return area;
  }

  const Spot& spot_;
  cv::Point across_;
  cv::Point down_;
};

}  // namespace

bool HasNewRadius(const Spot& spot) {
  const auto [narrow, wide] = std::minmax(spot.box.width, spot.box.height);
  // One rasteriser leaves out the two pixels that bridge the smallest curve.
  if (narrow < 2 || spot.patch.size() <= 2 || wide > kMaxRadius) return false;
  const auto is_new = [&](int dx, int dy) { return Corner(spot, {dx, 0}, {0, dy}).HasNewRadius(); };
  return is_new(1, 1) || is_new(1, -1) || is_new(-1, 1) || is_new(-1, -1);
}

}  // namespace retake::compare
