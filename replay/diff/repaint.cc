#include "replay/diff/repaint.h"

#include <cmath>

#include "replay/diff/sampling.h"

namespace retake::diff {
namespace {

// Fewer clear steps than these can agree by chance: on an exact pattern, on a loose one, and on a faint one.
constexpr int kFew = 6;
constexpr int kMany = 32;
constexpr int kVeryMany = 64;
// The density of a lone line that runs slantwise through its box.
constexpr float kSlantedLine = 0.075F;

// The pixels of a straight edge, level or slanted, repeat one error, so they prove no more than one.
bool IsVaried(const Spot& spot) {
  constexpr int kMinDistinct = 20;
  return spot.density > kSlantedLine && spot.Distinct() >= std::max(kMinDistinct, spot.clear / 3);
}

// A shape of few levels, such as a cross at 45 degrees, repeats one error. That looks like a proportion.
bool HasFewLevels(const Spot& spot) {
  return CountSampledLevels(spot.pair.expected(spot.box), spot.channel) > 0 ||
         CountSampledLevels(spot.pair.actual(spot.box), spot.channel) > 0;
}

// Whether a patch takes up such a share of its box, as a glyph or a word does. A lone stroke is thinner, or sparser.
bool FillsBox(const Spot& spot, float share) {
  constexpr int kMinWidth = 5;
  constexpr size_t kMinInk = 16;
  return std::min(spot.box.width, spot.box.height) >= kMinWidth && spot.patch.size() >= kMinInk &&
         static_cast<float>(spot.patch.size()) >= share * static_cast<float>(spot.box.area());
}

// In a new shade, each pixel steps in proportion to the ink on it.
bool HasNewShade(const Spot& spot) {
  constexpr float kExact = 0.9F;
  constexpr int kSomeLevels = 10;
  // Noise in text is mere rounding, so there a few levels will do.
  if (spot.peak > kBlurError && spot.balance > 0.9F && FillsBox(spot, 0.3F) && spot.Proportion() > kExact) return true;
  if (spot.clear < kFew || spot.peak <= kSomeLevels) return false;
  const float proportion = spot.Proportion();
  if (proportion > kExact) return !HasFewLevels(spot);
  // So long an outline, such as a ring, has edges at all angles. Their errors do not agree.
  if (proportion > 0.5F && spot.balance > 0.6F && spot.clear >= kVeryMany && spot.Distinct() >= kVeryMany) return true;
  // Noise on top loosens that. But a GPU also draws a stroke that is thinner than a pixel somewhat stronger.
  constexpr float kLoose = 0.5F;
  constexpr float kMinBalance = 0.7F;
  constexpr float kMinGain = 0.06F;
  return proportion > kLoose && spot.balance > kMinBalance && spot.clear >= kMany && spot.peak > 2 * kSomeLevels &&
         IsVaried(spot) && spot.Gain() > kMinGain;
}

// A new weight adds ink all along a stroke, or takes it away.
bool HasNewWeight(const Spot& spot) {
  constexpr int kSomeLevels = 16;
  constexpr float kMinBalance = 0.9F;
  if (spot.peak <= kSomeLevels || spot.balance < kMinBalance || spot.clear < kMany) return false;
  const float gain = spot.Gain();
  // No rasteriser keeps up these gains. One draws a hairline at 45 degrees with a third less ink than another.
  const float beyond_noise = IsVaried(spot) ? 0.22F : spot.density > kSlantedLine ? 0.25F : 0.36F;
  if (gain > beyond_noise) return true;
  // One may keep up this one on a slanted hairline. But that is sparse, unlike a word or an icon.
  constexpr float kMinGain = 0.15F;
  constexpr float kMinDensity = 0.1F;
  return gain > kMinGain && spot.clear >= kVeryMany && spot.density > kMinDensity;
}

// A word in a new weight may gain less, and its letters may shift. It is denser than any noise that gains as much.
bool IsRedrawnWord(const Spot& spot) {
  constexpr size_t kGlyphInk = 22;
  constexpr size_t kWordInk = 100;
  if (spot.peak <= kFaintStep || spot.density <= 0.1F || spot.patch.size() < kGlyphInk) return false;
  const float gain = spot.Gain();
  // The next weight up, such as 500 for 400, gains least.
  const bool dense = spot.density > 0.18F && spot.patch.size() >= kWordInk && FillsBox(spot, 0.4F);
  if (dense && gain > 0.08F && spot.Distinct() >= kMany) return true;
  const bool word = gain > 0.115F && spot.balance > 0.85F && spot.density > 0.15F && spot.Distinct() >= kMany;
  return (word || (gain > 0.14F && spot.Distinct() >= 20)) && !HasFewLevels(spot);
}

// So may a lone glyph. Text has many levels under any rasteriser, which tells it from a small path that a GPU sampled.
bool IsRedrawnGlyph(const Spot& spot) {
  const bool compact = std::max(spot.box.width, spot.box.height) <= 16 && FillsBox(spot, 0.4F);
  if (!compact || spot.peak <= kFaintStep || spot.balance <= 0.8F) return false;
  const bool unanimous = spot.balance >= 0.98F;
  return spot.Gain() > (unanimous ? 0.1F : 0.12F) && spot.Distinct() >= (unanimous ? 8 : 24) && !HasFewLevels(spot);
}

cv::Vec3f Color(const Pixel& pixel) { return cv::Vec3b(pixel.val); }

float Length(const cv::Vec3f& step) { return std::sqrt(step.dot(step)); }

// Coverage moves a pixel's colour towards a neighbour's or away from it. This is the part of `step` that does neither,
// or nothing if that is within `tolerance`.
cv::Vec3f OffPalette(const Image& image, cv::Point point, const cv::Vec3f& step, float tolerance) {
  cv::Vec3f least = step;
  for (int y = point.y - 1; y <= point.y + 1; ++y) {
    for (int x = point.x - 1; x <= point.x + 1; ++x) {
      const cv::Vec3f way = Color(Nearest(image, x, y)) - Color(image(point));
      const cv::Vec3f rest = step - way * (step.dot(way) / std::max(way.dot(way), 1.F));
      if (rest.dot(rest) <= tolerance * tolerance) return {};
      if (rest.dot(rest) < least.dot(least)) least = rest;
    }
  }
  return least;
}

bool HasNewHue(const Spot& spot) {
  if (spot.clear < kFew) return false;
  // So many pixels speak for a larger patch.
  constexpr ptrdiff_t kSample = 48;
  const ptrdiff_t count = std::min(std::ssize(spot.patch), kSample);
  const ptrdiff_t needed = std::max<ptrdiff_t>(kFew, count / 2);
  ptrdiff_t strays = 0;
  cv::Vec3f net;
  float gross = 0;
  for (ptrdiff_t index = 0; index < count; ++index) {
    if (strays + count - index < needed) return false;
    const cv::Point point = spot.patch[index * std::ssize(spot.patch) / count];
    const cv::Vec3f step = Color(spot.pair.actual(point)) - Color(spot.pair.expected(point));
    const float tolerance = 5 + 0.1F * Length(step);
    if (Length(step) <= tolerance) continue;
    const cv::Vec3f off = std::ranges::max(
        {OffPalette(spot.pair.expected, point, step, tolerance), OffPalette(spot.pair.actual, point, step, tolerance)},
        {}, Length);
    if (Length(off) <= tolerance) continue;
    ++strays;
    net += off;
    gross += Length(off);
  }
  // The coloured fringes of subpixel text also leave the palette, but those on a stroke's two sides cancel.
  return strays >= needed && Length(net) > 0.7F * gross;
}

}  // namespace

bool IsRepainted(const Spot& spot) {
  return HasNewShade(spot) || HasNewWeight(spot) || IsRedrawnWord(spot) || IsRedrawnGlyph(spot) || HasNewHue(spot);
}

}  // namespace retake::diff
