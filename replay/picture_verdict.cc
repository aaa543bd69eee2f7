#include "replay/picture_verdict.h"

#include <algorithm>
#include <limits>

#include <absl/strings/str_cat.h>

namespace retake {
namespace {

// The faint edge of a change, such as its shadow, lies this close to it.
constexpr double kFringe = 24;

bool AreNear(const v1::Rect& a, const v1::Rect& b) {
  return a.width() > 0 && b.width() > 0 && a.x() < b.x() + b.width() + kFringe && b.x() < a.x() + a.width() + kFringe &&
         a.y() < b.y() + b.height() + kFringe && b.y() < a.y() + a.height() + kFringe;
}

bool PushesContent(const v1::Region& region) {
  const v1::Rect& seam = region.kind() == v1::REGION_KIND_ADDED ? region.expected_box() : region.box();
  return (seam.width() > 0) != (seam.height() > 0);
}

// Content pushed across a gradient or a photograph is nowhere exactly as it was, so the exact comparison loses track
// of it. Returns the row from which its regions mean nothing.
double FindLostTrack(const v1::Comparison& exact, const v1::Comparison& clear) {
  double row = std::numeric_limits<double>::infinity();
  for (const v1::Region& push : clear.regions()) {
    if (!PushesContent(push)) continue;
    const auto is_same_push = [&](const v1::Region& other) {
      return other.kind() == push.kind() && PushesContent(other) &&
             (AreNear(other.box(), push.box()) || AreNear(other.expected_box(), push.expected_box()));
    };
    if (std::ranges::none_of(exact.regions(), is_same_push)) row = std::min<double>(row, push.box().y());
  }
  return row;
}

// Returns whether any was added.
bool AddFaintRegions(const v1::Comparison& exact, v1::Comparison& clear) {
  const std::vector<v1::Region> known(clear.regions().begin(), clear.regions().end());
  const double lost_track = FindLostTrack(exact, clear);
  for (const v1::Region& faint : exact.regions()) {
    if (faint.box().y() >= lost_track) continue;
    const auto is_near = [&](const v1::Region& other) {
      return AreNear(faint.box(), other.box()) || AreNear(faint.expected_box(), other.expected_box());
    };
    if (std::ranges::none_of(known, is_near)) *clear.add_regions() = faint;
  }
  if (std::ssize(known) == clear.regions_size()) return false;
  std::stable_sort(clear.mutable_regions()->begin(), clear.mutable_regions()->end(),
                   [](const v1::Region& a, const v1::Region& b) { return a.box().y() < b.box().y(); });
  return true;
}

}  // namespace

std::string ReasonForNoise(const v1::Step& step, const PictureSource& expected, const PictureSource& actual) {
  if (actual.clock == v1::CLOCK_REAL) return "the run used the real clock";
  if (expected.clock == v1::CLOCK_REAL) return "the expected picture was taken on the real clock";
  if (!expected.platform.empty() && !actual.platform.empty() && expected.platform != actual.platform) {
    return absl::StrCat("the expected picture was taken on ", expected.platform, ", and this is ", actual.platform);
  }
  return step.not_held().empty() ? "" : absl::StrCat("Retake does not hold ", step.not_held(0));
}

absl::StatusOr<PictureVerdict> JudgePictures(absl::string_view expected, absl::string_view actual,
                                             CompareOptions options) {
  const bool counts_noise = std::exchange(options.exact, true);
  ASSIGN_OR_RETURN(v1::Comparison exact, CompareImages(expected, actual, options));
  if (exact.same()) return PictureVerdict{std::move(exact)};
  options.exact = false;
  ASSIGN_OR_RETURN(v1::Comparison clear, CompareImages(expected, actual, options));
  if (clear.same()) return PictureVerdict{counts_noise ? exact : clear, /*only_noise=*/true, /*draw_exactly=*/true};
  const bool has_faint_regions = counts_noise && AddFaintRegions(exact, clear);
  return PictureVerdict{std::move(clear), /*only_noise=*/false, /*draw_exactly=*/has_faint_regions};
}

}  // namespace retake
