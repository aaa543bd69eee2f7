#include "compare/lines.h"

#include <ranges>

#include "compare/contrast.h"
#include "compare/noise.h"

namespace retake::compare {
namespace {

// Longer than any stroke of a small icon.
constexpr int kLongLine = 24;
// Fewer like pixels in a row can agree by chance.
constexpr int kShortLine = 8;
// The least step that counts as new paint: so many levels, plus a share of the contrast around it.
constexpr float kMinStep = 4;
constexpr float kMinStepShare = 0.06F;
// Multisampling moves a level or upright edge by a quarter of a pixel. These shares lie on either side of that.
constexpr float kUnderOneSample = 0.18F;
constexpr float kOverOneSample = 0.3F;
// A line that straddles two rows can gain on both.
constexpr float kOverTwoFlanks = 0.45F;
// A GPU blurs the straight sides of a rounded border by this share.
constexpr float kBleed = 0.04F;
constexpr float kUnanimous = 0.97F;

// A dash is thin, and it differs as those beside it do.
bool MayBeDash(const Spot& spot) {
  return spot.balance > kUnanimous && std::min(spot.box.width, spot.box.height) <= kShortLine;
}

// The pixels that are like `start`, going one way from it.
class Line {
 public:
  Line(const Spot& spot, cv::Point start, cv::Point along)
      : spot_(spot), start_(start), along_(along), side_(along.y, along.x) {
    while (length_ < kLongLine && IsAlike(length_)) ++length_;
    middle_ = start + along * (length_ / 2);
  }

  bool HasChanged() const {
    const bool balanced = spot_.balance > kUnanimous;
    if (length_ < kShortLine && !MayBeDash(spot_)) return false;
    const int step = spot_.Step(middle_);
    const int before = spot_.Step(middle_ - side_);
    const int after = spot_.Step(middle_ + side_);
    // What one flank gained and the other lost is a line that lies a little to one side.
    const int kept = std::min(std::abs(step), std::abs(before + step + after));
    if (length_ == kLongLine && Exceeds(kept, IsSmeared() ? kOverTwoFlanks : kOverOneSample)) return true;
    if (IsFlank(middle_) || !Exceeds(step, kMinStepShare)) return false;

    const int beside = std::max(std::abs(before), std::abs(after));
    if (length_ == kLongLine && !Exceeds(beside, kBleed) && Exceeds(kept, kMinStepShare) && !IsSmeared()) return true;
    const bool beyond_sampling = balanced || length_ >= 2 * kShortLine || !Exceeds(step, kUnderOneSample);
    if (length_ >= kShortLine && beside <= kRounding && IsCrisp() && beyond_sampling) return true;
    return balanced && !IsSmeared() && Recurs(&Line::IsDash);
  }

  bool IsEvident() const {
    return std::abs(spot_.Step(middle_)) > kClearStep ? Recurs(&Line::IsAlike)
                                                      : length_ == kLongLine && !IsFlank(middle_);
  }

 private:
  bool IsAlike(int distance) const { return AreAlike(spot_.pair, start_, start_ + along_ * distance); }
  bool IsDash(int distance) const { return IsAlike(distance) && !IsFlank(start_ + along_ * distance); }

  // Whether enough pixels to one side pass a test, with or without gaps, and they go on past the size of an icon.
  bool Recurs(bool (Line::*test)(int) const) const {
    const auto runs = [&](int way) {
      const auto passes = [&](int distance) { return (this->*test)(way * distance); };
      return std::ranges::any_of(std::views::iota(kLongLine, kLongLine + kShortLine), passes) &&
             std::ranges::count_if(std::views::iota(0, kLongLine), passes) >= kShortLine;
    };
    return runs(1) || runs(-1);
  }

  bool Exceeds(int step, float share) const {
    return static_cast<float>(std::abs(step)) > kMinStep + share * SharedContrast(spot_.pair, middle_.x, middle_.y, 1);
  }

  // Whether a pixel's colour lies between those on its two sides, in either image.
  bool IsFlank(cv::Point point) const {
    const auto is_between = [&](const Image& image) {
      const auto rise = [&](cv::Point from) {
        return image(point)[spot_.channel] - Nearest(image, from)[spot_.channel];
      };
      return rise(point - side_) * rise(point + side_) < 0;
    };
    return is_between(spot_.pair.expected) || is_between(spot_.pair.actual);
  }

  // Whether it straddles two rows in both images, as it does in a box that is scaled.
  bool IsSmeared() const {
    const auto is_smeared = [&](const Image& image) {
      const auto spills = [&](cv::Point way) {
        const auto at = [&](int distance) { return Nearest(image, middle_ + distance * way); };
        return Distance(at(1), at(2)) > kClearStep && Distance(at(0), at(1)) > kRounding;
      };
      return spills(side_) || spills(-side_);
    };
    return is_smeared(spot_.pair.expected) && is_smeared(spot_.pair.actual);
  }

  // Whether it is one pixel wide, with flat ground on both sides.
  bool IsCrisp() const {
    return AreAlike(spot_.pair, middle_ - side_, middle_ - 2 * side_) &&
           AreAlike(spot_.pair, middle_ + side_, middle_ + 2 * side_);
  }

  const Spot& spot_;
  cv::Point start_;
  cv::Point along_;
  cv::Point side_;
  cv::Point middle_;
  int length_ = 1;
};

// Tests the lines that start in the spot, and still have their colour so many pixels on.
bool HasLine(const Spot& spot, int reach, bool (Line::*test)() const) {
  const auto starts_one = [&](cv::Point start, cv::Point along) {
    return AreAlike(spot.pair, start, start + reach * along) && !AreAlike(spot.pair, start, start - along) &&
           (Line(spot, start, along).*test)();
  };
  return std::ranges::any_of(spot.patch,
                             [&](cv::Point point) { return starts_one(point, {1, 0}) || starts_one(point, {0, 1}); });
}

}  // namespace

bool HasChangedLine(const Spot& spot) { return HasLine(spot, MayBeDash(spot) ? 0 : kShortLine - 1, &Line::HasChanged); }

bool HasAnyLine(const Spot& spot) { return HasLine(spot, 0, &Line::IsEvident); }

}  // namespace retake::compare
