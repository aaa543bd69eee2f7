#include "replay/diff/bands.h"

#include <iterator>

#include <opencv2/imgproc.hpp>

#include "replay/diff/alignment.h"
#include "replay/diff/gaps.h"
#include "replay/diff/push.h"
#include "replay/diff/stripes.h"

namespace retake::diff {
namespace {

std::vector<BandBoxes> AlignFrom(int top, cv::Range columns, const ImagePair& whole) {
  const auto part = [&](const Image& image) { return image(cv::Range(top, image.rows), columns); };
  const auto box = [&](cv::Range rows) {
    return cv::Rect(columns.start, top + rows.start, columns.size(), rows.size());
  };
  std::vector<BandBoxes> bands;
  for (const Band& band : AlignRows(part(whole.expected), part(whole.actual)))
    bands.push_back({box(band.expected), box(band.actual)});
  return bands;
}

void ExtendUp(BandBoxes& band, int rows) {
  if (band.IsGap()) return;
  for (cv::Rect* box : {&band.from, &band.to}) *box |= cv::Rect(box->x, box->y - rows, box->width, rows);
}

// Describes two images a band at a time.
class BandReader {
 public:
  BandReader(const ImagePair& whole, const PixelSet& unaligned, const Sensitivity& sensitivity)
      : account{.marks = PixelSet::zeros(whole.actual.size())},
        whole_(whole),
        unaligned_(unaligned),
        sensitivity_(sensitivity) {}

  void Read(std::vector<BandBoxes> bands) {
    std::vector<BandBoxes> gaps;
    for (size_t index = 0; index < bands.size(); ++index) {
      const BandBoxes& band = bands[index];
      if (!band.IsGap()) {
        ReadShared(band);
      } else if (IsRounding(band.growth(), band.offset())) {
        continue;
      } else if (index + 2 < bands.size() && !bands[index + 1].IsGap() && Undoes(whole_, bands[index + 2], band)) {
        AddMove(bands[index + 1]);
        ReadShared(bands[index + 1]);
        index += 2;
      } else if (PassesBottom(whole_, band)) {
        break;
      } else if (!ClosesSpace(whole_, band)) {
        const cv::Point slide(0, SlideOf(whole_, band));
        gaps.push_back({band.from + slide, band.to + slide});
        // The next band takes over the rows that the gap left.
        if (slide.y < 0 && index + 1 < bands.size()) ExtendUp(bands[index + 1], -slide.y);
      }
    }
    for (const BandBoxes& gap : gaps) AddGap(gap);
  }

  // Whether the rows that were taken to be pushed stood still, but for edits that the push does not account for.
  bool PushedInVain() const {
    constexpr int64_t kWord = 64;
    return pushed_.holds_still_things && (pushed_.explained < kWord || 2 * pushed_.explained < pushed_.changed);
  }

  Account account;

 private:
  void AddGap(const BandBoxes& gap) {
    const v1::RegionKind kind = gap.to.empty() ? v1::REGION_KIND_REMOVED : v1::REGION_KIND_ADDED;
    Region rows{kind, gap.to, gap.from, gap.from.area() + gap.to.area()};
    // A row that took up some empty space reaches past the gap that it opened.
    const auto place = gap.to.empty() ? &Region::expected_box : &Region::box;
    const cv::Rect reach = Grown(rows.*place, kLineHeight);
    std::erase_if(account.regions, [&](const Region& other) {
      const cv::Rect& bounds = other.kind == kind ? reach : gap.to.empty() ? gap.from : gap.to;
      if ((other.*place & bounds) != other.*place) return false;
      rows.*place |= other.*place;
      rows.pixels += other.pixels;
      return true;
    });
    account.regions.push_back(rows);
    if (!gap.to.empty()) account.marks(gap.to) = 255;
  }

  int CountUnaligned(const cv::Rect& box) const {
    const cv::Rect shared = box & Bounds(unaligned_);
    return box.area() - shared.area() + (shared.empty() ? 0 : cv::countNonZero(unaligned_(shared)));
  }

  void AddMove(const BandBoxes& band) {
    const cv::Rect span = (band.from | band.to) & Bounds(unaligned_);
    if (band.offset() == 0 || span.empty()) return;
    // The changed pixels span both places.
    const cv::Point shift(0, band.offset());
    const cv::Rect both = cv::boundingRect(unaligned_(span)) + span.tl();
    const cv::Rect arrived = both & (both + shift);
    if (!arrived.empty())
      account.regions.push_back({v1::REGION_KIND_MOVED, arrived, arrived - shift, CountUnaligned(both), shift});
  }

  void ReadShared(const BandBoxes& band) {
    if (band.offset() != 0) return ReadPushed(band.from, band.to);
    const ImagePair shared{whole_.expected(Bounds(unaligned_)), whole_.actual(Bounds(unaligned_))};
    std::ranges::move(FindRegions(shared, unaligned_, band.to), std::back_inserter(account.regions));
    unaligned_(band.to).copyTo(account.marks(band.to));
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
      band.changes(region.box).copyTo(account.marks(region.box + rows(to).tl()));
      region.box.y += to.y;
      region.expected_box.y += from.y;
      if (region.kind == v1::REGION_KIND_MOVED) region.shift = region.box.tl() - region.expected_box.tl();
      if (region.kind != v1::REGION_KIND_MOVED || region.shift != cv::Point()) account.regions.push_back(region);
    }
  }

  const ImagePair& whole_;
  const PixelSet& unaligned_;
  const Sensitivity& sensitivity_;
  // Of all pushed bands: the pixels that differ in place, and those of them that agree once aligned.
  struct {
    int64_t changed = 0;
    int64_t explained = 0;
    bool holds_still_things = false;
  } pushed_;
};

}  // namespace

std::optional<Account> AccountByRows(const ImagePair& whole, const PixelSet& unaligned, const cv::Rect& area,
                                     const Sensitivity& sensitivity) {
  const bool same_height = whole.expected.rows == whole.actual.rows;
  // Leaving out the columns that did not change keeps a sidebar from hiding what moved beside it.
  const cv::Range columns = same_height ? cv::Range(area.x, area.br().x) : cv::Range(0, unaligned.cols);
  std::vector<BandBoxes> bands = AlignFrom(std::max(area.y - 1, 0), columns, whole);
  if (std::ranges::none_of(bands, &BandBoxes::IsGap)) return std::nullopt;
  BandReader reader(whole, unaligned, sensitivity);
  reader.Read(std::move(bands));
  if (reader.account.regions.empty() || (same_height && reader.PushedInVain())) return std::nullopt;
  return std::move(reader.account);
}

}  // namespace retake::diff
