#include "compare/rows/rows.h"

#include <iterator>

#include <opencv2/imgproc.hpp>

#include "compare/rows/alignment.h"
#include "compare/rows/cells.h"
#include "compare/rows/clip.h"
#include "compare/rows/gaps.h"
#include "compare/rows/still.h"

namespace retake::compare {
namespace {

// A gap that only rounds a push becomes a slip in the band around it.
void Append(const BandBoxes& next, std::vector<BandBoxes>& bands) {
  const bool slips = next.IsGap() && IsRounding(next.growth(), next.offset());
  if (bands.empty() || bands.back().IsGap() || (next.IsGap() && !slips)) return bands.push_back(next);
  BandBoxes& band = bands.back();
  if (slips) band.slips.push_back({next.to.y, next.growth()});
  band.from.height += next.from.height;
  band.to.height += next.to.height;
}

std::vector<BandBoxes> AlignFrom(int top, cv::Range span, const ImagePair& whole, Columns columns) {
  const auto part = [&](const Image& image) { return image(cv::Range(top, image.rows), span); };
  const auto box = [&](cv::Range rows) { return cv::Rect(span.start, top + rows.start, span.size(), rows.size()); };
  std::vector<BandBoxes> bands;
  for (const Band& rows : AlignRows(part(whole.expected), part(whole.actual), columns))
    Append({box(rows.expected), box(rows.actual)}, bands);
  return bands;
}

void ExtendUp(BandBoxes& band, int rows) {
  if (band.IsGap()) return;
  for (cv::Rect* box : {&band.from, &band.to}) *box |= cv::Rect(box->x, box->y - rows, box->width, rows);
}

// A gap is cut straight, and what came or went need not be, as at the round corners of a card. A border may lie
// between.
bool IsFringe(const cv::Rect& box, const cv::Rect& gap) {
  return box.width <= kLineHeight && Encloses(Grown(gap, kLineHeight / 2), box) && !(box & Grown(gap, 2)).empty();
}

// Describes two images a band at a time.
class BandReader {
 public:
  BandReader(const ImagePair& whole, const PixelSet& unaligned, const Sensitivity& sensitivity, Columns columns)
      : description{.marks = PixelSet::zeros(whole.actual.size())},
        whole_(whole),
        unaligned_(unaligned),
        sensitivity_(sensitivity),
        shifted_(columns == Columns::kShifted),
        unshifted_(shifted_ ? unaligned.clone() : unaligned) {}

  void Read(std::vector<BandBoxes> bands) {
    std::vector<BandBoxes> gaps;
    for (size_t index = 0; index < bands.size(); ++index) {
      const BandBoxes& band = bands[index];
      const bool has_later_gap = index + 2 < bands.size() && !bands[index + 1].IsGap();
      if (!band.IsGap()) {
        ReadShared(band);
      } else if (has_later_gap && Undoes(whole_, bands[index + 2], band)) {
        AddMove(bands[index + 1]);
        ReadShared(bands[index + 1]);
        index += 2;
      } else if (PassesBottom(whole_, band)) {
        break;
      } else if (!ClosesSpace(whole_, band) && !(has_later_gap && Recenters(whole_, band, bands[index + 2]))) {
        const int slide = SlideOf(whole_, band);
        gaps.push_back(band.Slid(slide));
        // The next band takes over the rows that the gap left.
        if (slide < 0 && index + 1 < bands.size()) ExtendUp(bands[index + 1], -slide);
      }
    }
    for (const BandBoxes& gap : gaps) AddGap(BesideStillColumns(gap, still_things_, unaligned_));
    std::ranges::move(JoinIntoColumns(cells_), std::back_inserter(description.regions));
  }

  // Whether the rows that were taken to be pushed stood still, but for edits that the push does not account for.
  bool PushedInVain() const {
    constexpr int64_t kWord = 64;
    constexpr int kHairline = 3;
    // The dots of a border that grew are laid out anew, and seem pushed from its top.
    const auto is_sliver = [](const Region& region) {
      return std::max(region.box.width, region.expected_box.width) <= kHairline;
    };
    return !still_things_.empty() && (description.pushed_pixels < std::max(kWord, changed_where_pushed_ / 2) ||
                                      std::ranges::all_of(description.regions, is_sliver));
  }

  Description description;

 private:
  void AddGap(const BandBoxes& gap) {
    const v1::RegionKind kind = gap.to.empty() ? v1::REGION_KIND_REMOVED : v1::REGION_KIND_ADDED;
    Region rows{kind, gap.to, gap.from, gap.from.area() + gap.to.area()};
    // A row that took up some empty space reaches past the gap that it opened.
    const auto place = gap.to.empty() ? &Region::expected_box : &Region::box;
    const cv::Rect own = rows.*place;
    const cv::Rect reach = Grown(own, kLineHeight);
    std::erase_if(description.regions, [&](const Region& other) {
      if (!Encloses(other.kind == kind ? reach : own, other.*place)) return IsFringe(other.*place, own);
      rows.*place |= other.*place;
      rows.pixels += other.pixels;
      return true;
    });
    description.regions.push_back(rows);
    if (!gap.to.empty()) description.marks(gap.to) = 255;
  }

  void AddMove(const BandBoxes& band) {
    const cv::Rect span = (band.from | band.to) & Bounds(unaligned_);
    if (band.offset() == 0 || span.empty()) return;
    // The changed pixels span both places.
    const cv::Point shift(0, band.offset());
    const cv::Rect both = cv::boundingRect(unaligned_(span)) + span.tl();
    const cv::Rect arrived = both & (both + shift);
    if (!arrived.empty())
      description.regions.push_back(
          {v1::REGION_KIND_MOVED, arrived, arrived - shift, CountIn(unaligned_, both), shift});
  }

  void ReadShared(const BandBoxes& band) {
    if (band.offset() != 0) return ReadPushed(band);
    const ImagePair shared = SharedPart(whole_);
    if (shifted_) std::ranges::move(TakeOutShiftedCells(shared, unshifted_, band.to), std::back_inserter(cells_));
    std::ranges::move(FindRegions(shared, unshifted_, band.to), std::back_inserter(description.regions));
    unaligned_(band.to).copyTo(description.marks(band.to));
  }

  void ReadPushed(const BandBoxes& boxes) {
    PushedBand band(whole_, boxes, sensitivity_);
    const cv::Point origin(0, band.top());
    const cv::Rect area = boxes.to - origin;
    if (shifted_) {
      const PixelSet changes = band.changes().clone();
      AddPushed(band, changes, TakeOutShiftedCells(band.pair(), band.changes(), area), cells_);
    }
    if (const cv::Rect shared = boxes.to & Bounds(unaligned_); !shared.empty()) {
      changed_where_pushed_ += cv::countNonZero(unaligned_(shared));
      description.pushed_pixels += cv::countNonZero(unaligned_(shared) > band.changes()(shared - origin));
    }
    if (cv::countNonZero(band.changes()) == 0) return;
    std::ranges::move(TakeOutStillThings(band, unaligned_, area), std::back_inserter(still_things_));
    AddPushed(band, band.changes(), FindRegions(band.pair(), band.changes(), area), description.regions);
  }

  void AddPushed(const PushedBand& band, const PixelSet& changes, const std::vector<Region>& found,
                 std::vector<Region>& regions) {
    for (const Region& region : found) {
      const Region placed = band.Placed(region);
      // What moved back by the push stood still as well.
      if (placed.kind == v1::REGION_KIND_MOVED && placed.shift == cv::Point()) continue;
      changes(region.box).copyTo(description.marks(placed.box));
      regions.push_back(placed);
    }
  }

  const ImagePair& whole_;
  const PixelSet& unaligned_;
  const Sensitivity& sensitivity_;
  bool shifted_;
  // The changes in place that no shifted cell accounts for.
  PixelSet unshifted_;
  std::vector<Region> cells_;
  // The pixels of all pushed bands that differ in place.
  int64_t changed_where_pushed_ = 0;
  std::vector<cv::Rect> still_things_;
};

}  // namespace

std::optional<Description> DescribeByRows(const ImagePair& whole, const PixelSet& unaligned, const cv::Rect& area,
                                          const Sensitivity& sensitivity) {
  const bool same_height = whole.expected.rows == whole.actual.rows;
  // Leaving out the columns that did not change keeps a sidebar from hiding what moved beside it.
  const cv::Range span = same_height ? cv::Range(area.x, area.br().x) : cv::Range(0, unaligned.cols);
  const Columns columns =
      StartsWithShiftedCell(SharedPart(whole), unaligned, area) ? Columns::kShifted : Columns::kInPlace;
  std::vector<BandBoxes> bands = AlignFrom(std::max(area.y - 1, 0), span, whole, columns);
  if (columns == Columns::kInPlace && std::ranges::none_of(bands, &BandBoxes::IsGap)) return std::nullopt;
  DropClippedGaps(whole, unaligned, bands);
  BandReader reader(whole, unaligned, sensitivity, columns);
  reader.Read(std::move(bands));
  if (reader.description.regions.empty() || (same_height && reader.PushedInVain())) return std::nullopt;
  return std::move(reader.description);
}

}  // namespace retake::compare
