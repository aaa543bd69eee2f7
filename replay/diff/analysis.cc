#include "replay/diff/analysis.h"

#include <iterator>
#include <tuple>

#include <opencv2/imgproc.hpp>

#include "replay/diff/alignment.h"
#include "replay/diff/push.h"
#include "replay/diff/seams.h"
#include "replay/diff/stripes.h"

namespace retake::diff {
namespace {

// About the height of a line of text.
constexpr int kOverhang = 16;

// A band's place in each image.
struct BandBoxes {
  cv::Rect from;
  cv::Rect to;

  int growth() const { return to.height - from.height; }
  int offset() const { return to.y - from.y; }
  // Whether it goes against the push of the gaps above it.
  bool IsCounter() const { return offset() * growth() < 0; }

  void ExtendUp(int rows) {
    if (from.empty() || to.empty()) return;
    for (cv::Rect* box : {&from, &to}) *box |= cv::Rect(box->x, box->y - rows, box->width, rows);
  }
};

bool AreAlike(const Image& a, const Image& b) {
  return a.size() == b.size() && cv::norm(a, b, cv::NORM_INF) <= 2 * kRounding;
}

int64_t AreaOf(const std::vector<Region>& regions) {
  int64_t area = 0;
  for (const Region& region : regions) area += std::max(region.box.area(), region.expected_box.area());
  return area;
}

// Describes two images a band at a time.
class BandReader {
 public:
  // `unaligned` holds the changes before alignment. The regions and the marks go into `analysis`.
  BandReader(const ImagePair& whole, const PixelSet& unaligned, const Sensitivity& sensitivity, Analysis& analysis)
      : whole_(whole), unaligned_(unaligned), sensitivity_(sensitivity), analysis_(analysis) {}

  // Reads these columns, from row `top` to the end of each image. Says whether any rows had to be aligned.
  bool Read(cv::Range columns, int top) {
    const auto part = [&](const Image& image) { return image(cv::Range(top, image.rows), columns); };
    const auto box = [&](cv::Range rows) {
      return cv::Rect(columns.start, top + rows.start, columns.size(), rows.size());
    };
    std::vector<BandBoxes> bands;
    for (const Band& band : AlignRows(part(whole_.expected), part(whole_.actual)))
      bands.push_back({box(band.expected), box(band.actual)});

    std::vector<BandBoxes> gaps;
    for (size_t index = 0; index < bands.size(); ++index) {
      const BandBoxes& band = bands[index];
      if (!band.from.empty() && !band.to.empty()) {
        ReadShared(band.from, band.to);
      } else if (IsRounding(band.growth(), band.offset())) {
        continue;
      } else if (index + 2 < bands.size() && Undoes(bands[index + 2], band)) {
        AddMove(bands[index + 1]);
        ReadShared(bands[index + 1].from, bands[index + 1].to);
        index += 2;
      } else if (PassesBottom(band)) {
        break;
      } else if (!ClosesSpace(band)) {
        const cv::Point slide(0, SlideOf(band));
        gaps.push_back({band.from + slide, band.to + slide});
        // The next band takes over the rows that the gap left.
        if (slide.y < 0 && index + 1 < bands.size()) bands[index + 1].ExtendUp(-slide.y);
      }
    }
    for (const BandBoxes& gap : gaps) AddGap(gap);
    return bands.size() > 1;
  }

  // Whether the rows that were taken to be pushed stood still, but for edits that the push does not account for.
  bool PushedInVain() const {
    constexpr int64_t kWord = 64;
    return pushed_.holds_still_things && (pushed_.explained < kWord || 2 * pushed_.explained < pushed_.changed);
  }

 private:
  // The rows of a band that only one image has.
  Image Content(const BandBoxes& gap) const {
    return gap.to.empty() ? whole_.expected(gap.from) : whole_.actual(gap.to);
  }

  // Whether the same rows came at one place and went at another, so that what lies between has moved.
  bool Undoes(const BandBoxes& later, const BandBoxes& gap) const {
    return later.from.size() == gap.to.size() && later.to.size() == gap.from.size() &&
           AreAlike(Content(later), Content(gap));
  }

  // These two tell a gap that only takes up what an earlier one pushed along. The few rows that follow one at the
  // bottom of the viewport match by chance.
  bool PassesBottom(const BandBoxes& gap) const {
    const int rows_left = whole_.actual.rows - gap.to.br().y;
    return gap.IsCounter() && whole_.expected.rows == whole_.actual.rows &&
           2 * rows_left < std::abs(gap.growth()) + kOverhang && gap.offset() + gap.growth() == 0;
  }

  bool ClosesSpace(const BandBoxes& gap) const {
    if (!gap.IsCounter()) return false;
    const Image rows = Content(gap);
    return rows.rows == 1 || AreAlike(rows.rowRange(1, rows.rows), rows.rowRange(0, rows.rows - 1));
  }

  int SlideOf(const BandBoxes& gap) const {
    const auto& [image, box] = gap.to.empty() ? std::tie(whole_.expected, gap.from) : std::tie(whole_.actual, gap.to);
    const int below = std::min(whole_.expected.rows - gap.from.br().y, whole_.actual.rows - gap.to.br().y);
    return std::clamp(SlideToSeam(image.colRange(box.x, box.br().x), {box.y, box.br().y}),
                      -std::min(gap.from.y, gap.to.y), below);
  }

  void AddGap(const BandBoxes& gap) {
    const v1::RegionKind kind = gap.to.empty() ? v1::REGION_KIND_REMOVED : v1::REGION_KIND_ADDED;
    Region rows{kind, gap.to, gap.from, gap.from.area() + gap.to.area()};
    // A row that took up some empty space reaches past the gap that it opened.
    const auto place = gap.to.empty() ? &Region::expected_box : &Region::box;
    const cv::Rect reach = Grown(rows.*place, kOverhang);
    std::erase_if(analysis_.regions, [&](const Region& other) {
      const cv::Rect& bounds = other.kind == kind ? reach : gap.to.empty() ? gap.from : gap.to;
      if ((other.*place & bounds) != other.*place) return false;
      rows.*place |= other.*place;
      rows.pixels += other.pixels;
      return true;
    });
    analysis_.regions.push_back(rows);
    if (!gap.to.empty()) analysis_.marks(gap.to) = 255;
  }

  int CountUnaligned(const cv::Rect& box) const {
    const cv::Rect shared = box & Bounds(unaligned_);
    return box.area() - shared.area() + (shared.empty() ? 0 : cv::countNonZero(unaligned_(shared)));
  }

  void AddMove(const BandBoxes& band) {
    const cv::Rect span = (band.from | band.to) & Bounds(unaligned_);
    if (band.from.empty() || band.to.empty() || band.offset() == 0 || span.empty()) return;
    // The changed pixels span both places.
    const cv::Point shift = band.to.tl() - band.from.tl();
    const cv::Rect both = cv::boundingRect(unaligned_(span)) + span.tl();
    const cv::Rect arrived = both & (both + shift);
    if (!arrived.empty())
      analysis_.regions.push_back({v1::REGION_KIND_MOVED, arrived, arrived - shift, CountUnaligned(both), shift});
  }

  void ReadShared(const cv::Rect& from, const cv::Rect& to) {
    if (from.empty() || to.empty()) return;
    if (from != to) return ReadPushed(from, to);
    std::ranges::move(
        FindRegions({whole_.expected(Bounds(unaligned_)), whole_.actual(Bounds(unaligned_))}, unaligned_, to),
        std::back_inserter(analysis_.regions));
    unaligned_(to).copyTo(analysis_.marks(to));
  }

  void ReadPushed(const cv::Rect& from, const cv::Rect& to) {
    // Whole rows, since a pixel is judged by its neighbours.
    const auto rows = [&](const cv::Rect& box) { return cv::Rect(0, box.y, unaligned_.cols, box.height); };
    const ImagePair pair{whole_.expected(rows(from)), whole_.actual(rows(to))};
    PushedBand band{.changes = FindChanges(pair, sensitivity_), .top = to.y, .push = to.y - from.y};
    if (!sensitivity_.exact && cv::countNonZero(band.changes) > 0) ForgetSwappedStripes(pair, band.changes);
    if (const cv::Rect shared = to & Bounds(unaligned_); !shared.empty()) {
      pushed_.changed += cv::countNonZero(unaligned_(shared));
      pushed_.explained += cv::countNonZero(unaligned_(shared) > band.changes(shared - rows(to).tl()));
    }
    const bool may_slip = !sensitivity_.exact && IsRounding(1, band.push);
    for (Region region : FindRegions(pair, band.changes, to - rows(to).tl())) {
      const bool still = StoodStill(band, region, unaligned_);
      pushed_.holds_still_things |= still;
      if (still || (may_slip && SlippedByRow(band, region, whole_))) continue;
      band.changes(region.box).copyTo(analysis_.marks(region.box + rows(to).tl()));
      region.box.y += to.y;
      region.expected_box.y += from.y;
      if (region.kind == v1::REGION_KIND_MOVED) region.shift = region.box.tl() - region.expected_box.tl();
      if (region.kind != v1::REGION_KIND_MOVED || region.shift != cv::Point()) analysis_.regions.push_back(region);
    }
  }

  const ImagePair& whole_;
  const PixelSet& unaligned_;
  const Sensitivity& sensitivity_;
  Analysis& analysis_;
  // Of all pushed bands: the pixels that differ in place, and those of them that agree once aligned.
  struct {
    int64_t changed = 0;
    int64_t explained = 0;
    bool holds_still_things = false;
  } pushed_;
};

}  // namespace

Analysis Analyze(const Image& expected, const Image& actual, const Sensitivity& sensitivity,
                 const std::vector<cv::Rect>& edited) {
  const cv::Rect shared = Bounds(expected) & Bounds(actual);
  PixelSet changes = FindChanges({expected(shared), actual(shared)}, sensitivity);
  for (const cv::Rect& box : edited) {
    // An edit that shows by itself is outlined better without the noise around it.
    if (cv::countNonZero(changes(box)) > 0) continue;
    const Sensitivity past_rounding{.exact = true, .color_limit = std::max(sensitivity.color_limit, kRounding)};
    FindChanges({expected(box), actual(box)}, past_rounding).copyTo(changes(box));
  }
  Analysis analysis{.changed_pixels = cv::countNonZero(changes)};
  if (analysis.changed_pixels == 0 && expected.size() == actual.size()) return analysis;
  analysis.marks = PixelSet::zeros(actual.size());

  // Leaving out the columns that did not change keeps a sidebar from hiding what moved beside it.
  const cv::Rect area =
      analysis.changed_pixels > 0 ? cv::boundingRect(changes) : cv::Rect(0, shared.height, shared.width, 0);
  bool aligned = false;
  if (analysis.changed_pixels > 0 || expected.rows != actual.rows) {
    const ImagePair whole{expected, actual};
    const cv::Range columns =
        expected.rows == actual.rows ? cv::Range(area.x, area.br().x) : cv::Range(0, shared.width);
    BandReader reader(whole, changes, sensitivity, analysis);
    aligned = reader.Read(columns, std::max(area.y - 1, 0));
    if (expected.rows == actual.rows && reader.PushedInVain()) analysis.regions.clear();
  }
  // Rows can match by chance, as in a digit that changed. Then the account without them is the simpler one.
  // It cannot be if its regions would be larger. They hold every changed pixel, or half of them if they moved.
  const bool doubtful = expected.rows == actual.rows && !analysis.regions.empty() && aligned &&
                        analysis.changed_pixels < 2 * AreaOf(analysis.regions);
  if ((analysis.regions.empty() || doubtful) && analysis.changed_pixels > 0) {
    std::vector<Region> in_place = FindRegions({expected(shared), actual(shared)}, changes, area);
    if (!doubtful || (in_place.size() <= analysis.regions.size() && AreaOf(in_place) <= AreaOf(analysis.regions))) {
      analysis.regions = std::move(in_place);
      changes.copyTo(analysis.marks(shared));
    }
  }

  if (expected.cols != actual.cols) {
    const auto beyond = [&](const Image& image) {
      return cv::Rect(shared.width, 0, image.cols - shared.width, image.rows);
    };
    const bool wider = actual.cols > expected.cols;
    analysis.regions.push_back({wider ? v1::REGION_KIND_ADDED : v1::REGION_KIND_REMOVED, beyond(actual),
                                beyond(expected), beyond(actual).area() + beyond(expected).area()});
    if (wider) analysis.marks(beyond(actual)) = 255;
  }
  std::ranges::stable_sort(analysis.regions, {},
                           [](const Region& region) { return std::tuple(region.box.y, region.box.x); });
  return analysis;
}

}  // namespace retake::diff
