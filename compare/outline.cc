#include "compare/outline.h"

#include <optional>
#include <ranges>

namespace retake::compare {
namespace {

// The least and the most that a side lies from the one that it is sought from.
constexpr int kMinSpan = 12;
constexpr int kMaxSpan = 1024;
// How far a side must run straight, each way. The ends of a pill are round.
constexpr int kHalfStraight = 5;
constexpr int kHalfRound = 1;

// The border that `top` may lie on.
class Outline {
 public:
  Outline(const Spot& spot, cv::Point top) : spot_(spot), top_(top), step_(spot.Step(top)) {}

  bool IsWhole() const {
    if (!IsSide(top_, {0, -1}, kHalfStraight)) return false;
    const std::optional<cv::Point> bottom = FindSide(top_ + cv::Point(0, kMinSpan), {0, 1}, kHalfStraight);
    // A tall box may go on past the viewport.
    const cv::Point middle = bottom ? (top_ + *bottom) / 2 : top_ + cv::Point(0, 2 * kMinSpan);
    const int half_length = bottom ? kHalfRound : kHalfStraight;
    return FindSide(middle, {-1, 0}, half_length) && FindSide(middle, {1, 0}, half_length);
  }

 private:
  // Positive if a pixel went the same way as the top.
  int Step(cv::Point point) const { return step_ > 0 ? spot_.Step(point) : -spot_.Step(point); }

  bool IsSide(cv::Point point, cv::Point out, int half_length) const {
    const int step = Step(point);
    if (step <= kClearStep || 2 * step < Step(top_) || step > 2 * Step(top_)) return false;
    // A blur errs on the ground outside it too.
    if (Step(point + out) > kRounding) return false;
    const cv::Point along(out.y, out.x);
    const auto runs = [&](int distance) { return 2 * Step(point + distance * along) > step; };
    if (half_length == kHalfStraight && IsBowed(point, kHalfStraight * along)) return false;
    if (!std::ranges::all_of(std::views::iota(-half_length, half_length + 1), runs)) return false;
    // A GPU moves ink out of a rounded border, as far as its outside.
    int kept = 0;
    for (int depth = -2; depth <= 2; ++depth) kept += Step(point + depth * out);
    return kept > kClearStep && !IsHalfCovered(point, out);
  }

  // The top of a ring falls away at both ends, and rasterisers err on it as on its other three sides.
  bool IsBowed(cv::Point middle, cv::Point half) const {
    const auto level = [&](cv::Point point) { return Nearest(spot_.pair.expected, point)[spot_.channel]; };
    return std::abs(level(middle - half) + level(middle + half) - 2 * level(middle)) > kClearStep;
  }

  // At a fractional scale, all four sides can cut their pixels in half. One rasteriser makes a quarter of that.
  bool IsHalfCovered(cv::Point point, cv::Point across) const {
    constexpr double kSlack = 0.1;
    const auto lesser_share = [&](const Image& image) {
      const auto rise = [&](cv::Point to) { return Nearest(image, to)[spot_.channel] - image(point)[spot_.channel]; };
      const int before = rise(point - across);
      const int after = rise(point + across);
      return before * after < 0 ? std::min(std::abs(before), std::abs(after)) / std::fabs(before - after) : 0;
    };
    const auto [least, most] = std::minmax({lesser_share(spot_.pair.expected), lesser_share(spot_.pair.actual)});
    return std::abs(least - 0.25) < kSlack && most > 0.5 - kSlack;
  }

  std::optional<cv::Point> FindSide(cv::Point from, cv::Point way, int half_length) const {
    const cv::Rect reach = Grown({from, cv::Size(1, 1)}, kMaxSpan) & Bounds(spot_.pair.actual);
    for (cv::Point point = from; reach.contains(point); point += way) {
      if (IsSide(point, way, half_length)) return point;
    }
    return std::nullopt;
  }

  const Spot& spot_;
  cv::Point top_;
  int step_;
};

}  // namespace

bool HasNewOutline(const Spot& spot) {
  // Every few pixels of the top stand for the rest.
  constexpr int kStride = 4;
  return spot.balance > 0.6F && spot.box.width > 2 * kHalfStraight &&
         std::ranges::any_of(spot.patch, [&](cv::Point point) {
           return point.y <= spot.box.y + 1 && point.x % kStride == 0 && Outline(spot, point).IsWhole();
         });
}

}  // namespace retake::compare
