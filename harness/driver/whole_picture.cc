#include "harness/driver/whole_picture.h"

#include <cmath>

#include "harness/driver/pose.h"
#include "harness/driver/stillness.h"
#include "image/content_box.h"
#include "image/stitch.h"
#include "image/transcode.h"
#include "recorder/format.h"

namespace retake {
namespace {

// Lazy content changes its page's size in the first pass. An endless feed does so for ever.
constexpr int kMaxPasses = 4;
constexpr int kMaxSurprises = 50;
// A step that passes its deadline closes its session, so a picture gives up this long before.
constexpr absl::Duration kTimeToGiveUp = absl::Seconds(2);

int Snap(double pixels) { return static_cast<int>(std::lround(pixels)); }

// Which device pixels a picture holds, relative to its subject's box.
class Framing {
 public:
  // The device pixels that `box` touches.
  Framing(const v1::Rect& box, double scale, const PixelBox& viewport) : box_(box), scale_(scale), viewport_(viewport) {
    const double left = std::floor((box.x() * scale) + kNoise);
    const double top = std::floor((box.y() * scale) + kNoise);
    x_ = left - (box.x() * scale);
    y_ = top - (box.y() * scale);
    width_ = Snap(std::ceil(((box.x() + box.width()) * scale) - kNoise) - left);
    height_ = Snap(std::ceil(((box.y() + box.height()) * scale) - kNoise) - top);
  }

  PixelBox all() const { return {0, 0, width_, height_}; }

  bool Fits(const v1::Rect& box) const {
    return std::abs(box.width() - box_.width()) * scale_ < 0.5 && std::abs(box.height() - box_.height()) * scale_ < 0.5;
  }

  void Crop(const PixelBox& kept) {
    x_ += kept.x;
    y_ += kept.y;
    width_ = kept.width;
    height_ = kept.height;
  }

  // What a picture of the viewport would give to this one.
  PicturePiece PieceIn(const Pose::View& view) const {
    const int left = Snap((view.box.x() * scale_) + x_);
    const int top = Snap((view.box.y() * scale_) + y_);
    PixelBox port{Snap(view.port.x() * scale_), Snap(view.port.y() * scale_)};
    port.width = Snap((view.port.x() + view.port.width()) * scale_) - port.x;
    port.height = Snap((view.port.y() + view.port.height()) * scale_) - port.y;
    const PixelBox place = port.Within(viewport_).Moved(-left, -top).Within(all());
    return {.source_x = place.x + left, .source_y = place.y + top, .place = place};
  }

  // Some of the picture's pixels, as a part of the subject.
  v1::Rect PartOf(const PixelBox& pixels) const {
    const double width = box_.width() * scale_;
    const double height = box_.height() * scale_;
    return MakeRect((pixels.x + x_) / width, (pixels.y + y_) / height, pixels.width / width, pixels.height / height);
  }

  // The picture in CSS pixels, when the subject is at `box`.
  v1::Rect AreaAt(const v1::Rect& box) const {
    return MakeRect(Snap((box.x() * scale_) + x_) / scale_, Snap((box.y() * scale_) + y_) / scale_, width_ / scale_,
                    height_ / scale_);
  }

 private:
  // Boxes are single-precision floats.
  static constexpr double kNoise = 0.01;

  v1::Rect box_;
  double scale_;
  PixelBox viewport_;
  double x_;
  double y_;
  int width_;
  int height_;
};

struct Pieces {
  Framing framing;
  std::vector<PicturePiece> pieces;
};

// Goes over a posed subject until it has all of its pieces from one layout.
class PieceTaker {
 public:
  PieceTaker(Driver& driver, Pose& pose, const PixelBox& viewport)
      : driver_(driver), pose_(pose), viewport_(viewport), tab_(driver.tabs.current()) {}

  absl::StatusOr<Pieces> Take() {
    for (int passes = 0; passes < kMaxPasses; ++passes) {
      ASSIGN_OR_RETURN(std::optional<Pieces> taken, Pass());
      if (taken) return *std::move(taken);
    }
    return Restless();
  }

 private:
  static absl::Status Restless() {
    return absl::FailedPreconditionError(
        "the page keeps changing its size or its scroll as it comes into view, as an endless feed does, so no picture "
        "can hold all of it");
  }

  // Gives nothing if the subject's size changed. It still goes to the end then, so that all lazy content loads.
  absl::StatusOr<std::optional<Pieces>> Pass() {
    RETURN_IF_ERROR(ReleaseStill(driver_));
    RETURN_IF_ERROR(pose_.AimAtStart());
    ASSIGN_OR_RETURN(Pose::View view, Arrive(/*is_first_piece=*/true));
    ASSIGN_OR_RETURN(Framing framing, Frame(view));
    std::vector<PicturePiece> pieces;
    bool resized = false;
    for (;;) {
      PicturePiece piece = framing.PieceIn(view);
      if (!piece.place.empty()) {
        if (!resized) {
          ASSIGN_OR_RETURN(piece.png, driver_.clock->Capture());
        }
        pieces.push_back(std::move(piece));
      }
      const PixelBox gap = FirstGap(pieces, framing.all().width, framing.all().height);
      if (gap.empty()) return resized ? std::nullopt : std::optional(Pieces{framing, std::move(pieces)});

      RETURN_IF_ERROR(ReleaseStill(driver_));
      RETURN_IF_ERROR(AimAt(framing, gap));
      ASSIGN_OR_RETURN(view, Arrive(/*is_first_piece=*/false));
      if (framing.Fits(view.box) && framing.PieceIn(view).place.Contains(gap.x, gap.y)) continue;
      if (++surprises_ > kMaxSurprises) return Restless();
      if (framing.Fits(view.box)) continue;
      resized = true;
      ASSIGN_OR_RETURN(framing, Frame(view));
    }
  }

  // Lets the page react to what has come into view, and readies it for a picture.
  absl::StatusOr<Pose::View> Arrive(bool is_first_piece) {
    ASSIGN_OR_RETURN(const bool moved, pose_.Arrange(is_first_piece));
    if (moved) {
      if (absl::Now() + kTimeToGiveUp > driver_.context.cdp.deadline())
        return absl::FailedPreconditionError("the picture needs more time than the step has; raise its timeout");
      RETURN_IF_ERROR(driver_.settler.CatchUp());
      if (driver_.tabs.current() != tab_)
        return absl::FailedPreconditionError("a tab opened or closed while the picture was taken");
      RETURN_IF_ERROR(pose_.Arrange(is_first_piece).status());
    }
    RETURN_IF_ERROR(Freeze(driver_));
    return pose_.Look();
  }

  // Frames as much of the subject as scrolling can show.
  absl::StatusOr<Framing> Frame(const Pose::View& view) {
    const double scale = driver_.context.settings.scale_factor();
    Framing framing(view.box, scale, viewport_);
    const PixelBox all = framing.all();
    if (!all.empty() && framing.PieceIn(view).place != all) {
      ASSIGN_OR_RETURN(const PixelBox first, Reach(framing, all));
      ASSIGN_OR_RETURN(const PixelBox last, Reach(framing, {all.width - 1, all.height - 1, 1, 1}));
      RETURN_IF_ERROR(pose_.Rewind());
      framing.Crop(last.empty() ? last : PixelBox{first.x, first.y, last.right() - first.x, last.bottom() - first.y});
    }
    if (framing.all().empty()) return absl::FailedPreconditionError("no scrolling brings the element into view");
    RETURN_IF_ERROR(CheckPictureSize(framing.all().width, framing.all().height));
    return framing;
  }

  // Scroll offsets and the edges of scrollers are rounded, so this aims a little before the first pixel.
  absl::Status AimAt(const Framing& framing, const PixelBox& wanted) {
    constexpr int kLead = 2;
    return pose_.Aim(framing.PartOf({wanted.x - kLead, wanted.y - kLead, wanted.width + kLead, wanted.height + kLead}));
  }

  // The pixels that show when aiming at `wanted`.
  absl::StatusOr<PixelBox> Reach(const Framing& framing, const PixelBox& wanted) {
    RETURN_IF_ERROR(AimAt(framing, wanted));
    ASSIGN_OR_RETURN(const Pose::View view, pose_.Look());
    return framing.PieceIn(view).place;
  }

  Driver& driver_;
  Pose& pose_;
  PixelBox viewport_;
  std::shared_ptr<Tab> tab_;
  // How often the subject was not as it had been, or not where it had been put.
  int surprises_ = 0;
};

// The pixels of a picture of the viewport. Where the scale makes them no whole number, browsers round differently.
absl::StatusOr<PixelBox> ViewportPixels(Driver& driver) {
  const v1::Settings& settings = driver.context.settings;
  const double width = settings.viewport().width() * settings.scale_factor();
  const double height = settings.viewport().height() * settings.scale_factor();
  if (width == Snap(width) && height == Snap(height)) return PixelBox{0, 0, Snap(width), Snap(height)};
  ASSIGN_OR_RETURN(const std::string png, driver.clock->Capture());
  RETURN_IF_ERROR(driver.clock->FinishCapture());
  ASSIGN_OR_RETURN(const v1::Size size, PngSize(png));
  return PixelBox{0, 0, static_cast<int>(size.width()), static_cast<int>(size.height())};
}

absl::StatusOr<Pieces> TakePieces(Driver& driver, const Frame& top, const std::optional<Dom::Subject>& element) {
  ASSIGN_OR_RETURN(const PixelBox viewport, ViewportPixels(driver));
  ASSIGN_OR_RETURN(Pose pose, Pose::Begin(driver.dom, top, element));
  return PieceTaker(driver, pose, viewport).Take();
}

// No frame is drawn of this pose on the virtual clock, so it changes nothing for the page.
absl::Status PoseAsPictured(Driver& driver, const Frame& top, const std::optional<Dom::Subject>& element,
                            const Framing& framing) {
  ASSIGN_OR_RETURN(Pose pose, Pose::Begin(driver.dom, top, element));
  RETURN_IF_ERROR(pose.AimAtStart());
  RETURN_IF_ERROR(pose.Arrange(/*is_first_piece=*/true).status());
  RETURN_IF_ERROR(Freeze(driver));
  return pose.NotePicture(framing.PartOf(framing.all()));
}

absl::StatusOr<v1::Rect> SubjectBox(Dom& dom, const Frame& top, const std::optional<Dom::Subject>& element) {
  if (element) {
    ASSIGN_OR_RETURN(const Dom::Placed placed, dom.Place(*element));
    return placed.element.box();
  }
  ASSIGN_OR_RETURN(const Json box, dom.Call({top}, "pageBox"));
  return ToRect(box);
}

absl::Status CropToContent(const v1::Rect& content, double scale, Pieces& page) {
  constexpr double kMargin = 16;
  const PixelBox all = page.framing.all();
  const bool is_one_piece = page.pieces.size() == 1 && page.pieces[0].source_x == 0 && page.pieces[0].source_y == 0;
  ASSIGN_OR_RETURN(std::string png, is_one_piece ? page.pieces[0].png : Stitch(page.pieces, all.width, all.height));
  const PixelBox least{Snap((content.x() - kMargin) * scale), Snap((content.y() - kMargin) * scale),
                       Snap((content.width() + (2 * kMargin)) * scale),
                       Snap((content.height() + (2 * kMargin)) * scale)};
  ASSIGN_OR_RETURN(const PixelBox found, ContentBox(png, least.Within(all), Snap(kMargin * scale)));
  const PixelBox kept = found.Within(all);
  page.framing.Crop(kept);
  page.pieces = {{std::move(png), kept.x, kept.y, page.framing.all()}};
  return absl::OkStatus();
}

}  // namespace

absl::Status TakeWholePicture(Driver& driver, const std::optional<Dom::Subject>& element, v1::Screenshot& screenshot,
                              const std::optional<v1::Rect>& content) {
  const Frame top = driver.tabs.current()->frames.front();
  absl::StatusOr<Pieces> taken = TakePieces(driver, top, element);
  RETURN_IF_ERROR(ReleaseStill(driver));
  RETURN_IF_ERROR(EndPoses(driver.tabs, driver.runtime, [&] { return driver.settler.CatchUp(); }));
  if (absl::IsAborted(taken.status()))
    return absl::FailedPreconditionError("the page was replaced while its picture was taken");
  RETURN_IF_ERROR(taken.status());

  if (content) RETURN_IF_ERROR(CropToContent(*content, driver.context.settings.scale_factor(), *taken));
  const auto& [framing, pieces] = *taken;
  ASSIGN_OR_RETURN(const v1::Rect box, SubjectBox(driver.dom, top, element));
  *screenshot.mutable_area() = framing.AreaAt(box);
  if (driver.context.settings.still_pictures()) RETURN_IF_ERROR(PoseAsPictured(driver, top, element, framing));
  ASSIGN_OR_RETURN(*screenshot.mutable_data(), Stitch(pieces, framing.all().width, framing.all().height));
  if (screenshot.data().size() <= kMaxBlobSize) return absl::OkStatus();
  return absl::FailedPreconditionError("the picture is larger than a transcript can hold");
}

}  // namespace retake
