#include "compare/regions/motion.h"

#include <array>
#include <functional>
#include <optional>
#include <tuple>
#include <utility>

#include <opencv2/imgproc.hpp>

#include "compare/regions/subpixel.h"

namespace retake::compare {
namespace {

// How far content is looked for when its old and new places overlap.
constexpr int kReach = 40;
constexpr int kTemplateSize = 32;
// In levels. A worse match is none.
constexpr int kMaxMeanError = 16;
// For one area. A page on which everything changed would otherwise cost one for each region.
constexpr int kMaxSearches = 10;
// Smaller changes match by chance, so they can only have moved along with a larger one.
constexpr int kMinPixels = 12;

// Whether nearly all of a region's changed pixels in `from` are found `shift` away in `to`, or a fraction to one side.
bool IsFoundAt(const Image& from, const Image& to, const PixelSet& changes, const Region& region, cv::Point shift) {
  // One new glyph in a word loses more.
  constexpr int kRarity = 64;
  const cv::Rect inner(2 * kSubpixelMargin, 0, to.cols - 4 * kSubpixelMargin - kQuadPixels, to.rows);
  const int hopeless = std::min(region.pixels, 2 * kSampleSize) / kRarity;
  int tried = 0;
  int lost_left = 0;
  int lost_right = 0;
  SampleChanges(changes, region, [&](cv::Point point) {
    const cv::Point place = point + shift;
    if (!Bounds(to).contains(place) || std::min(lost_left, lost_right) > hopeless) return;
    ++tried;
    if (Distance(from(point), to(place)) <= kClearStep) return;
    const auto is_lost = [&](int side) {
      return !inner.contains(point) || !inner.contains(place) ||
             SubpixelErrors(&from(point), &to(place) + side)[0] > kClearStep;
    };
    lost_left += static_cast<int>(is_lost(-1));
    lost_right += static_cast<int>(is_lost(0));
  });
  return tried >= std::min(region.pixels / 2 + 1, kMinPixels) && std::min(lost_left, lost_right) * kRarity <= tried;
}

bool HasSlid(const ImagePair& pair, const PixelSet& changes, const Region& region, cv::Point shift) {
  return IsFoundAt(pair.expected, pair.actual, changes, region, shift) &&
         IsFoundAt(pair.actual, pair.expected, changes, region, -shift);
}

// A part of an image in grey, with kTemplateSize spare columns.
cv::Mat_<uint8_t> Grey(const Image& image) {
  cv::Mat_<uint8_t> grey = cv::Mat_<uint8_t>::zeros(image.rows, image.cols + kTemplateSize);
  cv::cvtColor(image, grey(Bounds(image)), cv::COLOR_RGBA2GRAY);
  return grey;
}

// The shift that best accounts for a region's top left corner. Among equally good ones, the shortest.
//
// Most places are ruled out by their first rows, so this takes a tenth of the time of cv::matchTemplate.
cv::Point SearchShift(const ImagePair& pair, const PixelSet& changes, const cv::Rect& box) {
  const cv::Rect first_rows(box.x, box.y, box.width, std::min(box.height, kTemplateSize / 2));
  const cv::Point corner = box.tl() + cv::boundingRect(changes(first_rows)).tl() - cv::Point(2, 2);
  const cv::Rect sample = cv::Rect(corner, cv::Size(kTemplateSize, kTemplateSize)) & Grown(box, 2) & Bounds(changes);
  const cv::Rect area = Grown(sample, kReach) & Bounds(changes);
  const cv::Mat_<uint8_t> before = Grey(pair.expected(area));
  const cv::Mat_<uint8_t> after = Grey(pair.actual(sample));
  // Rows of one length vectorise, so a narrower sample masks the rest.
  std::array<uint8_t, kTemplateSize> mask{};
  std::fill_n(mask.begin(), sample.width, 255);
  const auto row_error = [&](const uint8_t* from, const uint8_t* to) {
    int error = 0;
    for (int x = 0; x < kTemplateSize; ++x) error += std::abs(static_cast<uint8_t>(from[x] & mask[x]) - to[x]);
    return error;
  };

  cv::Point best;
  int least = kMaxMeanError * sample.area() + 2 * kReach;
  for (int y = 0; y <= area.height - sample.height; ++y) {
    for (int x = 0; x <= area.width - sample.width; ++x) {
      const cv::Point shift = sample.tl() - area.tl() - cv::Point(x, y);
      int error = std::abs(shift.x) + std::abs(shift.y);
      for (int row = 0; row < sample.height && error < least; ++row)
        error += row_error(before[y + row] + x, after[row]);
      if (error < least) std::tie(least, best) = std::pair(error, shift);
    }
  }
  return best;
}

// Content that went far leaves a removed region and an added one.
void PairJumps(const ImagePair& pair, const PixelSet& changes, std::vector<Region>& regions) {
  for (Region& added : regions) {
    const auto removed = std::ranges::find_if(regions, [&](const Region& other) {
      return added.kind == v1::REGION_KIND_ADDED && other.kind == v1::REGION_KIND_REMOVED &&
             other.pixels >= kMinPixels && other.box.size() == added.box.size() &&
             IsFoundAt(pair.expected, pair.actual, changes, other, added.box.tl() - other.box.tl());
    });
    if (removed == regions.end()) continue;
    added = {v1::REGION_KIND_MOVED, added.box, removed->box, added.pixels + std::exchange(removed->pixels, 0),
             added.box.tl() - removed->box.tl()};
  }
}

// Two things that traded places leave two changed regions, one above the other and of one size.
void PairTrades(const ImagePair& pair, const PixelSet& changes, std::vector<Region>& regions) {
  // How far the content of a region went to reach another. Rows of a fractional height may miss it by one.
  const auto way = [&](const Region& from, const Region& to) -> std::optional<cv::Point> {
    for (const int slip : {0, -1, 1}) {
      const cv::Point shift(0, to.box.y - from.box.y + slip);
      if (IsFoundAt(pair.expected, pair.actual, changes, from, shift)) return shift;
    }
    return std::nullopt;
  };
  for (Region& upper : regions) {
    // Small shapes, such as corners and rules, resemble each other.
    if (upper.pixels < 4 * kMinPixels || upper.box.height <= kLineHeight / 4) continue;
    for (Region& lower : regions) {
      if (upper.kind != v1::REGION_KIND_CHANGED || lower.kind != upper.kind || upper.box.br().y > lower.box.y ||
          upper.box.x != lower.box.x || upper.box.width != lower.box.width) {
        continue;
      }
      const std::optional<cv::Point> down = way(upper, lower);
      const std::optional<cv::Point> up = down ? way(lower, upper) : std::nullopt;
      if (!down || !up) continue;
      upper = {v1::REGION_KIND_MOVED, upper.box, upper.box - *up, upper.pixels, *up};
      lower = {v1::REGION_KIND_MOVED, lower.box, lower.box - *down, lower.pixels, *down};
    }
  }
}

// What slides uncovers as much as it covers. Edges that all took ink on, or all gave it up, are of things that grew or
// shrank.
void UnmarkGrowth(const ImagePair& pair, const PixelSet& changes, cv::Point shift, std::vector<Region>& regions) {
  cv::Vec4d net;
  double gross = 0;
  for (const Region& region : regions) {
    if (region.shift != shift) continue;
    SampleChanges(changes, region, [&](cv::Point point) {
      const cv::Vec4d step = cv::Vec4d(pair.actual(point)) - cv::Vec4d(pair.expected(point));
      net += step;
      for (const double levels : step.val) gross += std::abs(levels);
    });
  }
  if (cv::norm(net, cv::NORM_L1) < 0.9 * gross) return;
  for (Region& region : regions) {
    if (region.shift == shift) std::tie(region.kind, region.shift) = std::pair(v1::REGION_KIND_CHANGED, cv::Point());
  }
}

void MarkSlides(const ImagePair& pair, const PixelSet& changes, std::vector<Region>& regions) {
  std::vector<cv::Point> shifts;
  int searches = 0;
  for (Region& region : regions) {
    if (region.kind != v1::REGION_KIND_CHANGED) continue;
    const auto fits = [&](cv::Point shift) { return shift != cv::Point() && HasSlid(pair, changes, region, shift); };
    auto shift = std::ranges::find_if(shifts, fits);
    if (shift == shifts.end()) {
      if (region.pixels < kMinPixels || ++searches > kMaxSearches) continue;
      const cv::Point found = SearchShift(pair, changes, region.box);
      if (!fits(found)) continue;
      shift = shifts.insert(shifts.end(), found);
    }
    region.kind = v1::REGION_KIND_MOVED;
    region.shift = *shift;
  }
  for (const cv::Point& shift : shifts) UnmarkGrowth(pair, changes, shift, regions);
}

// A plain box that slides changes only at its ends and its label, which are separate regions in line with each other.
void JoinSlides(std::vector<Region>& regions) {
  for (Region& region : regions) {
    if (region.kind != v1::REGION_KIND_MOVED || region.pixels == 0) continue;
    for (bool grew = true; std::exchange(grew, false);) {
      for (Region& other : regions) {
        const cv::Size span = (region.box | other.box).size();
        const bool in_line =
            span.width < region.box.width + other.box.width || span.height < region.box.height + other.box.height;
        if (&other == &region || other.pixels == 0 || other.shift != region.shift || !in_line) continue;
        region.Absorb(std::exchange(other, {}));
        grew = true;
      }
    }
    // The changed pixels span both places.
    const cv::Rect both = region.box;
    const cv::Rect arrived = both & (both + region.shift);
    region.box = arrived.empty() ? both : arrived;
    region.expected_box = region.box - region.shift;
  }
}

}  // namespace

void FindMoves(const ImagePair& pair, const PixelSet& changes, std::vector<Region>& regions) {
  std::ranges::stable_sort(regions, std::greater(), &Region::pixels);
  MarkSlides(pair, changes, regions);
  PairTrades(pair, changes, regions);
  JoinSlides(regions);
  PairJumps(pair, changes, regions);
  std::erase_if(regions, [](const Region& region) { return region.pixels == 0; });
}

}  // namespace retake::compare
