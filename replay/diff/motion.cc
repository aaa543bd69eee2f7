#include "replay/diff/motion.h"

#include <functional>
#include <utility>

#include <opencv2/imgproc.hpp>

#include "replay/diff/noise.h"

namespace retake::diff {
namespace {

// How far content is looked for when its old and new places overlap.
constexpr int kReach = 40;
constexpr int kTemplateSize = 32;
// A search costs about a third of a millisecond.
constexpr int kMaxSearches = 6;
// Smaller changes match by chance.
constexpr int kMinPixels = 12;
constexpr int kSampleRows = 64;

// Whether nearly all of a region's changed pixels in `from` are found `shift` away in `to`.
bool IsFoundAt(const Image& from, const Image& to, const PixelSet& changes, const cv::Rect& box, cv::Point shift) {
  int tried = 0;
  int lost = 0;
  for (int y = box.y; y < box.br().y; y += box.height / kSampleRows + 1) {
    for (int x = box.x; x < box.br().x; ++x) {
      if (changes(y, x) == 0 || !Bounds(to).contains({x + shift.x, y + shift.y})) continue;
      ++tried;
      lost += static_cast<int>(Distance(from(y, x), to(y + shift.y, x + shift.x)) > 3 * kRounding);
    }
  }
  return tried >= kMinPixels && lost * 8 <= tried;
}

bool HasSlid(const ImagePair& pair, const PixelSet& changes, const cv::Rect& box, cv::Point shift) {
  return IsFoundAt(pair.expected, pair.actual, changes, box, shift) &&
         IsFoundAt(pair.actual, pair.expected, changes, box, -shift);
}

cv::Mat Grey(const Image& image) {
  cv::Mat grey;
  cv::cvtColor(image, grey, cv::COLOR_RGBA2GRAY);
  return grey;
}

// The shift that best accounts for a region's top left corner. Among equally good ones, the shortest.
cv::Point SearchShift(const ImagePair& pair, const PixelSet& changes, const cv::Rect& box) {
  const cv::Rect first_rows(box.x, box.y, box.width, std::min(box.height, kTemplateSize / 2));
  const cv::Point corner = box.tl() + cv::boundingRect(changes(first_rows)).tl() - cv::Point(2, 2);
  const cv::Rect sample = cv::Rect(corner, cv::Size(kTemplateSize, kTemplateSize)) & Grown(box, 2) & Bounds(changes);
  const cv::Rect area = Grown(sample, kReach) & Bounds(changes);
  cv::Mat_<float> errors;
  cv::matchTemplate(Grey(pair.expected(area)), Grey(pair.actual(sample)), errors, cv::TM_SQDIFF);
  const cv::Point origin = sample.tl() - area.tl();
  for (int y = 0; y < errors.rows; ++y) {
    for (int x = 0; x < errors.cols; ++x)
      errors(y, x) += static_cast<float>(32 * (std::abs(origin.x - x) + std::abs(origin.y - y)));
  }
  cv::Point best;
  cv::minMaxLoc(errors, nullptr, nullptr, &best);
  return origin - best;
}

// Content that went far leaves a removed region and an added one.
void PairJumps(const ImagePair& pair, const PixelSet& changes, std::vector<Region>& regions) {
  for (Region& added : regions) {
    const auto removed = std::ranges::find_if(regions, [&](const Region& other) {
      return added.kind == v1::REGION_KIND_ADDED && other.kind == v1::REGION_KIND_REMOVED && other.pixels > 0 &&
             other.box.size() == added.box.size() &&
             IsFoundAt(pair.expected, pair.actual, changes, other.box, added.box.tl() - other.box.tl());
    });
    if (removed == regions.end()) continue;
    added = {v1::REGION_KIND_MOVED, added.box, removed->box, added.pixels + std::exchange(removed->pixels, 0),
             added.box.tl() - removed->box.tl()};
  }
}

void MarkSlides(const ImagePair& pair, const PixelSet& changes, std::vector<Region>& regions) {
  std::vector<cv::Point> shifts;
  int searches = 0;
  for (Region& region : regions) {
    if (region.kind != v1::REGION_KIND_CHANGED || region.pixels < kMinPixels) continue;
    const auto fits = [&](cv::Point shift) {
      return shift != cv::Point() && HasSlid(pair, changes, region.box, shift);
    };
    auto shift = std::ranges::find_if(shifts, fits);
    if (shift == shifts.end()) {
      if (++searches > kMaxSearches) continue;
      const cv::Point found = SearchShift(pair, changes, region.box);
      if (!fits(found)) continue;
      shift = shifts.insert(shifts.end(), found);
    }
    region.kind = v1::REGION_KIND_MOVED;
    region.shift = *shift;
  }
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
        region.box |= other.box;
        region.pixels += std::exchange(other.pixels, 0);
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
  JoinSlides(regions);
  PairJumps(pair, changes, regions);
  std::erase_if(regions, [](const Region& region) { return region.pixels == 0; });
}

}  // namespace retake::diff
