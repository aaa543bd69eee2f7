#include "compare/rows/clip.h"

#include <optional>

#include "compare/rows/grounds.h"

namespace retake::compare {
namespace {

// The place where a gap takes up all that was pushed.
class PushEnd {
 public:
  PushEnd(const ImagePair& whole, const PixelSet& unaligned, const BandBoxes& gap)
      : lower_(gap.offset() > 0 ? whole.actual : whole.expected),
        higher_(gap.offset() > 0 ? whole.expected : whole.actual),
        unaligned_(unaligned),
        columns_(gap.to.x, gap.to.br().x),
        push_(std::abs(gap.offset())),
        y_(std::max(gap.from.y, gap.to.y)) {}

  // The first row that the pushed content does not reach.
  std::optional<int> FindClip() const {
    for (int y = std::max(y_ - push_, push_ + 2); y < std::min(y_ + push_, lower_.rows - 1); ++y) {
      if (!HasChanges(y, 1) && HasChanges(y - push_, push_) && IsClip(y)) {
        // A footer may start with a margin in the page's own colour.
        while (!HasChanges(y - 1, 1)) --y;
        return y;
      }
    }
    return std::nullopt;
  }

 private:
  bool HasChanges(int y, int rows) const { return CountIn(unaligned_, {columns_.start, y, columns_.size(), rows}) > 0; }

  // A clip in blank space looks like the end of a list. So it must cut through ink, or be the edge of a footer.
  bool IsClip(int y) const {
    constexpr int kMinInk = 8;
    constexpr int kMaxFooterHeight = 96;
    int cut = 0;
    int ink = 0;
    for (int x = columns_.start; x < columns_.end; ++x) {
      if (!IsCut(x, y)) continue;
      ++cut;
      ink += static_cast<int>(unaligned_(y - 1, x) != 0);
    }
    return ink >= kMinInk || (lower_.rows - y <= kMaxFooterHeight && 2 * cut > columns_.size());
  }

  // Whether a colour ends above this pixel, and goes on in the image that has it higher up.
  bool IsCut(int x, int y) const {
    const int edge = Distance(lower_(y - 1, x), lower_(y, x));
    const auto source = [&](int dy) { return higher_(y - push_ + dy, x); };
    // The push may be rounded either way.
    const auto goes_on = [&](int dy) { return 2 * Distance(source(dy - 1), source(dy)) <= edge; };
    return edge > kBlurError && Distance(lower_(y - 1, x), source(-1)) <= kMaxGroundStep && goes_on(-1) && goes_on(0) &&
           goes_on(1);
  }

  const Image& lower_;
  const Image& higher_;
  const PixelSet& unaligned_;
  cv::Range columns_;
  int push_;
  int y_;
};

// Moves the end of one band, and the start of the next. Fails if either would be left without a row, or a slip.
bool MeetAt(int y, BandBoxes& above, BandBoxes& below) {
  const int rows = y - std::max(above.from.br().y, above.to.br().y);
  const auto height = [](const BandBoxes& band) { return std::min(band.from.height, band.to.height); };
  if (-rows >= height(above) || rows >= height(below) || !below.slips.empty() ||
      (!above.slips.empty() && above.slips.back().y >= above.to.br().y + rows)) {
    return false;
  }
  for (cv::Rect* box : {&above.from, &above.to}) box->height += rows;
  for (cv::Rect* box : {&below.from, &below.to}) *box = cv::Rect(box->tl() + cv::Point(0, rows), box->br());
  return true;
}

}  // namespace

void DropClippedGaps(const ImagePair& whole, const PixelSet& unaligned, std::vector<BandBoxes>& bands) {
  if (whole.expected.rows != whole.actual.rows) return;
  for (size_t index = 1; index + 1 < bands.size(); ++index) {
    if (!bands[index].IsGap() || bands[index + 1].offset() != 0) continue;
    const std::optional<int> clip = PushEnd(whole, unaligned, bands[index]).FindClip();
    if (clip && MeetAt(*clip, bands[index - 1], bands[index + 1]))
      bands.erase(bands.begin() + static_cast<ptrdiff_t>(index));
  }
}

}  // namespace retake::compare
