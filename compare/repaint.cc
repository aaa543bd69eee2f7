#include "compare/repaint.h"

#include "compare/corners.h"
#include "compare/sampling.h"

namespace retake::compare {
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
  return HasSampledLevels(spot.pair.expected(spot.box), spot.channel) ||
         HasSampledLevels(spot.pair.actual(spot.box), spot.channel);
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
  const bool text = spot.peak > kBlurError && spot.balance > 0.9F && FillsBox(spot, 0.3F);
  if (!text && (spot.clear < kFew || spot.peak <= kSomeLevels)) return false;
  const float proportion = spot.Proportion();
  if (proportion > kExact) return text || !HasFewLevels(spot);
  if (spot.peak <= kSomeLevels) return false;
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

// The next weight up, such as 500 for 400, gains least. But nearly every pixel of the word gains.
bool HasNextWeight(const Spot& spot) {
  // So does a small circle, which one rasteriser draws fuller all round.
  if (spot.box.width == spot.box.height) return false;
  return spot.density > 0.11F && spot.balance > 0.92F && spot.clear >= kMany && FillsBox(spot, 0.35F) &&
         spot.Distinct() >= kMany && spot.Gain() > 0.045F && !HasFewLevels(spot);
}

// The letters of a word in a new weight may also shift. It is denser than any noise that gains as much.
bool IsRedrawnWord(const Spot& spot) {
  constexpr size_t kGlyphInk = 22;
  if (spot.peak <= kFaintStep || spot.density <= 0.1F || spot.patch.size() < kGlyphInk) return false;
  const float gain = spot.Gain();
  const bool word = gain > 0.115F && spot.balance > 0.85F && spot.density > 0.15F && spot.Distinct() >= kMany;
  return (word || (gain > 0.14F && spot.Distinct() >= 20)) && !HasFewLevels(spot);
}

// Text has many levels under any rasteriser, which tells a lone glyph from a small path that a GPU sampled.
bool IsRedrawnGlyph(const Spot& spot) {
  const bool compact = std::max(spot.box.width, spot.box.height) <= 16 && FillsBox(spot, 0.4F);
  if (!compact || spot.peak <= kFaintStep || spot.balance <= 0.8F) return false;
  const bool unanimous = spot.balance >= 0.98F;
  return spot.Gain() > (unanimous ? 0.11F : 0.12F) && spot.Distinct() >= (unanimous ? 8 : 24) && !HasFewLevels(spot) &&
         !IsOnBoxCorner(spot);
}

// A CPU draws a hairline fainter the more it slants. So a curved one, such as the end of a pill, gains a little in most
// pixels: more evenly than in a new weight, and less so than in a new shade.
bool IsCurvedHairline(const Spot& spot) {
  if (spot.balance > 0.9F || spot.Gain() > 0.135F) return false;
  const float proportion = spot.Proportion();
  return proportion > 0.4F && proportion < 0.7F && !HasFewLevels(spot);
}

}  // namespace

bool IsRepainted(const Spot& spot) {
  const bool repainted =
      HasNewShade(spot) || HasNewWeight(spot) || HasNextWeight(spot) || IsRedrawnWord(spot) || IsRedrawnGlyph(spot);
  return repainted && !IsCurvedHairline(spot);
}

}  // namespace retake::compare
