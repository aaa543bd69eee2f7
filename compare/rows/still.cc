#include "compare/rows/still.h"

#include <opencv2/imgproc.hpp>

#include "compare/norms.h"

namespace retake::compare {
namespace {

bool IsUnchanged(const cv::Rect& box, const PixelSet& unaligned) {
  return Encloses(Bounds(unaligned), box) && CountIn(unaligned, box) == 0;
}

// All places are within the band.
class StillThingFinder {
 public:
  StillThingFinder(const PushedBand& band, const PixelSet& unaligned)
      : band_(band), unaligned_(unaligned), origin_(0, band.top()), push_(0, band.PushAt(0)) {}

  // Whether nothing has changed in its columns, down to both its places.
  bool IsInStillColumn(const Region& region) const {
    return IsStillAbove(region.box, region.box.br().y + std::max(-push_.y, 0));
  }

  // A still thing differs twice: where it is, and where the push would have taken it. What each row repeats does not.
  bool DiffersTwice(const Region& region) const {
    const auto differs = [&](cv::Point point, cv::Point way, bool if_outside) {
      // A thing that is taller than the push overlaps itself.
      for (point += way; region.box.contains(point) && band_.changes()(point) == 0;) point += way;
      return Bounds(band_.changes()).contains(point) ? band_.changes()(point) != 0 : if_outside;
    };
    return HoldsMostly(region, [&](cv::Point point) {
      const cv::Point push(0, band_.PushAt(point.y));
      const bool here = IsStill(point);
      const bool there = IsStill(point - push);
      // Bare ground is still wherever it lies, and so cannot speak alone.
      return (here && differs(point, push, there || region.kind != v1::REGION_KIND_REMOVED)) ||
             (there && differs(point, -push, here || (push_.y < 0 && region.kind != v1::REGION_KIND_ADDED)));
    });
  }

  // Whether it is where a still column ends, and empty space takes up the push. So seems a row that lost what each row
  // repeats.
  bool EndsStillColumn(const Region& region) const {
    const cv::Rect& box = region.box;
    // The push may be rounded the other way there.
    const int rows = std::max(std::min(std::abs(push_.y), box.height) - 1, 1);
    const cv::Rect space(box.x, box.br().y - rows, box.width, rows);
    return IsStillAbove(box, push_.y > 0 ? space.y - 1 : space.br().y) &&
           IsEmptySpace((push_.y > 0 ? band_.pair().actual : band_.pair().expected)(space), kClearStep);
  }

  // The pixels of a still region that are an edit beside it. A still thing's shadow and its rim are not still either,
  // since the ground passes under them. But the one is faint, and the other lines something solid.
  PixelSet EditIn(const Region& region) const {
    constexpr int kStrongStep = 64;
    constexpr int kMinEdit = 12;
    constexpr int kRim = 9;
    PixelSet strong = PixelSet::zeros(region.box.size());
    PixelSet edit = strong.clone();
    for (cv::Point point = region.box.tl(); point.y < region.box.br().y; ++point.y) {
      const cv::Point push(0, band_.PushAt(point.y));
      for (point.x = region.box.x; point.x < region.box.br().x; ++point.x) {
        if (band_.changes()(point) == 0 || StepOf(point) <= kStrongStep) continue;
        strong(point - region.box.tl()) = 255;
        if (!IsStill(point) && !IsStill(point - push)) edit(point - region.box.tl()) = 255;
      }
    }
    PixelSet solid;
    cv::erode(strong & ~edit, solid, cv::Mat());
    cv::dilate(solid, solid, cv::Mat::ones(kRim, kRim, CV_8U));
    edit.setTo(0, solid);
    if (cv::countNonZero(edit) < kMinEdit) edit = 0;
    return edit;
  }

 private:
  int StepOf(cv::Point point) const { return Distance(band_.pair().expected(point), band_.pair().actual(point)); }

  bool IsStill(cv::Point point) const {
    return Bounds(unaligned_).contains(point + origin_) && unaligned_(point + origin_) == 0;
  }

  // Whether a box's columns are still in the rows above `end`, from the band's top or from where the box was.
  bool IsStillAbove(const cv::Rect& box, int end) const {
    const int start = std::min(box.y - push_.y, 0);
    return IsUnchanged(cv::Rect(box.x, start, box.width, end - start) + origin_, unaligned_);
  }

  // The shadow of a floating thing is not still, since the ground passes under it. So a pixel counts by its distance.
  template <typename Test>
  bool HoldsMostly(const Region& region, Test test) const {
    constexpr int kRarity = 3;
    int votes = 0;
    SampleChanges(band_.changes(), region,
                  [&](cv::Point point) { votes += (test(point) ? 1 : -kRarity) * StepOf(point); });
    return votes > 0;
  }

  const PushedBand& band_;
  const PixelSet& unaligned_;
  cv::Point origin_;
  cv::Point push_;
};

}  // namespace

std::vector<cv::Rect> TakeOutStillThings(PushedBand& band, const PixelSet& unaligned, const cv::Rect& area) {
  // Loose groups would mix edits with what stood still.
  constexpr size_t kMaxPieces = 500;
  std::vector<Region> pieces = GroupChanges(band.pair(), band.changes(), area, kMaxPieces);
  const StillThingFinder finder(band, unaligned);
  std::vector<cv::Rect> things;
  PixelSet edits = PixelSet::zeros(band.changes().size());
  const auto keep = [&](const Region& piece, const PixelSet& pixels) { edits(piece.box).setTo(255, pixels); };
  std::erase_if(pieces, [&](const Region& piece) {
    // One edge of a thing that grew by these few rows is still too.
    constexpr int kFewRows = 4;
    const int push = std::abs(band.PushAt(0));
    if (piece.box.height <= push && push <= kFewRows) return false;
    if (!finder.DiffersTwice(piece) && !finder.IsInStillColumn(piece)) return false;
    things.push_back(piece.box);
    keep(piece, finder.EditIn(piece));
    return true;
  });
  if (things.empty()) return {};
  for (const Region& piece : pieces) {
    const auto is_above = [&](const cv::Rect& thing) {
      return thing.y <= piece.box.y && thing.br().x > piece.box.x && thing.x < piece.box.br().x;
    };
    if (std::ranges::none_of(things, is_above) || !finder.EndsStillColumn(piece))
      keep(piece, band.changes()(piece.box));
  }
  band.changes() = edits;
  for (cv::Rect& thing : things) thing.y += band.top();
  return things;
}

BandBoxes BesideStillColumns(BandBoxes gap, const std::vector<cv::Rect>& things, const PixelSet& unaligned) {
  int still_rows = 0;
  for (const cv::Rect& thing : things) {
    const int rows = thing.br().y - gap.to.y;
    if (rows > still_rows && IsUnchanged({thing.x, gap.to.y, thing.width, rows}, unaligned)) still_rows = rows;
  }
  const cv::Rect beside(gap.to.tl(), cv::Size(gap.to.width, std::max(still_rows, std::abs(gap.growth()))));
  if (still_rows == 0 || CountIn(unaligned, beside) == 0) return gap;
  const cv::Rect changed = cv::boundingRect(unaligned(beside & Bounds(unaligned)));
  gap.from.x = gap.to.x += changed.x;
  gap.from.width = gap.to.width = changed.width;
  return gap;
}

}  // namespace retake::compare
