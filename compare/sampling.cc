#include "compare/sampling.h"

#include <array>
#include <cmath>
#include <ranges>
#include <span>

#include "compare/contrast.h"
#include "compare/noise.h"

namespace retake::compare {
namespace {

// The levels that some pixels take, as long as sampling could have made so many.
class SeenLevels {
 public:
  void Add(int level) {
    const auto is_same = [&](int seen) { return std::abs(level - seen) <= kRounding; };
    if (!overflowed() && std::ranges::none_of(seen(), is_same)) seen_[count_++] = level;
  }

  int count() const { return count_; }
  bool overflowed() const { return count_ > kSamples + 1; }

  // The fewest even steps that the levels lie on, or zero.
  int Steps() const {
    // Smaller steps would fit any levels.
    constexpr int kMinStep = 8;
    if (overflowed() || count_ == 0) return 0;
    const int low = std::ranges::min(seen());
    for (int steps = 1; steps <= kSamples; ++steps) {
      const double step = Span() / steps;
      const auto fits = [&](int level) { return std::abs(std::remainder(level - low, step)) < kRounding; };
      if (step >= kMinStep && std::ranges::all_of(seen(), fits)) return steps;
    }
    return 0;
  }

  // What one sample adds, or zero.
  double Step() const {
    const int steps = Steps();
    return steps > 0 ? Span() / steps : 0;
  }

 private:
  std::span<const int> seen() const { return std::span(seen_).first(count_); }
  double Span() const { return std::ranges::max(seen()) - std::ranges::min(seen()); }

  std::array<int, kSamples + 2> seen_{};
  int count_ = 0;
};

// The surroundings of a box, in one channel. One of the two images may have sampled the path that differs there.
class Surroundings {
 public:
  Surroundings(const ImagePair& pair, const cv::Rect& area, int channel)
      : pair_(pair), area_(area & Bounds(pair.actual)), channel_(channel) {
    SeenLevels expected;
    SeenLevels actual;
    AllDiffering(area_, [&](cv::Point point) {
      expected.Add(pair.expected(point)[channel]);
      actual.Add(pair.actual(point)[channel]);
      return !expected.overflowed() || !actual.overflowed();
    });
    const double before = expected.Step();
    const double after = actual.Step();
    const bool first = before > 0;
    // Two levels are even in any case.
    if (first == (after > 0) || (first ? expected : actual).count() <= 2) return;
    sampled_ = first ? &pair.expected : &pair.actual;
    sample_ = std::max(before, after);
  }

  bool IsSampled() const { return sampled_ != nullptr; }

  // A faint line or a dot beside the path has no edge nearby that is as strong as a sample.
  bool IsOnPath(const cv::Rect& box) const {
    // No sample need hit a hairline for this many pixels.
    constexpr int kGap = 3;
    int count = 0;
    int astray = 0;
    AllDiffering(box, [&](cv::Point point) {
      ++count;
      astray += static_cast<int>(Contrast(*sampled_, point.x, point.y, kGap) < sample_ - kRounding);
      return true;
    });
    return 4 * astray <= count;
  }

  bool ErrsAsSamples() const {
    // In samples: the most that one pixel errs, a square of four, and the average pixel.
    constexpr double kPixelError = 2.65;
    constexpr double kSquareError = 6;
    constexpr double kMeanError = 0.4;
    // Fewer pixels, as in a punctuation mark, can be even by chance.
    constexpr int kMinPixels = 14;
    constexpr double kMaxBalance = 0.7;
    int count = 0;
    int net = 0;
    int gross = 0;
    const bool slight = AllDiffering(area_, [&](cv::Point point) {
      const auto [x, y] = point;
      const int step = Step(x, y);
      ++count;
      net += step;
      gross += std::abs(step);
      return std::abs(step) < kPixelError * sample_ && !IsWithinFill(point) &&
             std::abs(step + Step(x + 1, y) + Step(x, y + 1) + Step(x + 1, y + 1)) < kSquareError * sample_;
    });
    return slight && count >= kMinPixels && std::abs(net) < std::max(kMeanError * sample_ * count, kMaxBalance * gross);
  }

 private:
  // All samples agree there.
  bool IsWithinFill(cv::Point point) const { return IsFlatAt(pair_.expected, point) && IsFlatAt(pair_.actual, point); }

  int Step(int x, int y) const { return StepAt(pair_, {x, y}, channel_); }

  // Stops at the first pixel that fails the test.
  template <typename Test>
  bool AllDiffering(const cv::Rect& box, Test test) const {
    for (int y = box.y; y < box.br().y; ++y) {
      const Pixel* expected = pair_.expected[y];
      const Pixel* actual = pair_.actual[y];
      for (int x = box.x; x < box.br().x; ++x) {
        if (Gap(expected[x][channel_], actual[x][channel_]) > kRounding && !test({x, y})) return false;
      }
    }
    return true;
  }

  const ImagePair& pair_;
  cv::Rect area_;
  int channel_;
  const Image* sampled_ = nullptr;
  // The levels that one sample adds.
  double sample_ = 0;
};

SeenLevels LevelsOf(const Image& part, int channel) {
  SeenLevels levels;
  for (int y = 0; y < part.rows && !levels.overflowed(); ++y) {
    for (int x = 0; x < part.cols; ++x) levels.Add(part(y, x)[channel]);
  }
  return levels;
}

int ChannelOfWidestGap(const ImagePair& pair, const cv::Rect& box) {
  Quad gaps = {};
  for (int y = box.y; y < box.br().y; ++y) {
    for (int x = box.x; x < box.br().x; ++x)
      gaps = Max(gaps, Gap(LoadOne(&pair.expected(y, x)), LoadOne(&pair.actual(y, x))));
  }
  return std::ranges::max(std::views::iota(0, int{Pixel::channels}), {}, [&](int channel) { return gaps[channel]; });
}

}  // namespace

bool HasSampledLevels(const Image& part, int channel) { return LevelsOf(part, channel).Steps() > 0; }

bool ShowsFullInk(const Image& part, int channel) {
  const SeenLevels levels = LevelsOf(part, channel);
  return levels.count() >= kSamples && levels.Steps() == kSamples;
}

bool IsResampledPath(const ImagePair& pair, const cv::Rect& box) {
  const int channel = ChannelOfWidestGap(pair, box);
  // The first takes in most of an icon from any part of it. The second leaves out its neighbours.
  for (const int reach : {12, 4}) {
    const Surroundings near(pair, Grown(box, reach), channel);
    if (near.IsSampled()) return near.ErrsAsSamples() && near.IsOnPath(box);
  }
  return false;
}

}  // namespace retake::compare
