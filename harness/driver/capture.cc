#include "harness/driver/capture.h"

#include <algorithm>
#include <cmath>

#include <boost/endian/conversion.hpp>

#include "harness/page/blank_picture.h"

namespace retake {
namespace {

// The most device pixels on a side that the browser can draw.
constexpr double kMaxPictureSide = 16'384;
constexpr size_t kMaxTitle = 500;

// The whole CSS pixels of `box` that lie on the page, as far as a picture can hold them.
v1::Rect Clip(const v1::Rect& box, const v1::Rect& page, double scale) {
  v1::Rect clip;
  clip.set_x(page.x() + std::floor(std::max(box.x() - page.x(), 0.0)));
  clip.set_y(page.y() + std::floor(std::max(box.y() - page.y(), 0.0)));
  const auto side = [&](double end, double page_end, double start) {
    return std::clamp(std::ceil(std::min(end, page_end) - start), 1.0, std::floor(kMaxPictureSide / scale));
  };
  clip.set_width(side(box.x() + box.width(), page.x() + page.width(), clip.x()));
  clip.set_height(side(box.y() + box.height(), page.y() + page.height(), clip.y()));
  return clip;
}

absl::StatusOr<std::string> CaptureArea(Driver& driver, const v1::Rect& area, const v1::Rect& page) {
  const v1::Size& viewport = driver.context.settings.viewport();
  const bool in_view = area.x() >= 0 && area.y() >= 0 && area.x() + area.width() <= viewport.width() &&
                       area.y() + area.height() <= viewport.height();
  const JsonObject clip{{"x", area.x() - page.x()},
                        {"y", area.y() - page.y()},
                        {"width", area.width()},
                        {"height", area.height()},
                        {"scale", 1}};
  const auto shot =
      driver.context.cdp.Send(driver.tabs.current()->session, "Page.captureScreenshot",
                              {{"clip", clip}, {"captureBeyondViewport", !in_view}, {"optimizeForSpeed", true}});
  ASSIGN_OR_RETURN(const Json taken, driver.clock->AwaitDrawing(shot, [] {}));
  return taken["data"].bytes();
}

}  // namespace

absl::Status Capture(Driver& driver, const v1::TakeScreenshot& wanted, v1::Step& step) {
  driver.dom.RestoreSelects();
  const Json page = driver.dom.Call({driver.tabs.current()->frames.front()}, "page").value_or(Json());
  step.set_title(driver.context.journal.Clean(page["title"].view(), kMaxTitle));

  v1::Screenshot screenshot;
  v1::Rect& area = *screenshot.mutable_area();
  area.set_width(driver.context.settings.viewport().width());
  area.set_height(driver.context.settings.viewport().height());
  screenshot.set_premature(driver.LacksStyleOrScript());
  if (driver.IsRenderBlocked()) {
    const double scale = driver.context.settings.scale_factor();
    screenshot.set_data(BlankPicture(std::lround(area.width() * scale), std::lround(area.height() * scale)));
    driver.context.journal.Note(v1::EVENT_KIND_STILL_BUSY, "The page is blank until its styles and scripts have come");
  } else if (wanted.full_page() || wanted.has_target()) {
    const v1::Rect whole = ToRect(page["box"]);
    if (wanted.has_target()) {
      ASSIGN_OR_RETURN(const Dom::Subject subject, driver.dom.Pick(wanted.target()));
      ASSIGN_OR_RETURN(const Dom::Placed placed, driver.dom.Place(subject));
      *step.mutable_element() = placed.element;
    }
    area = Clip(wanted.has_target() ? step.element().box() : whole, whole, driver.context.settings.scale_factor());
    ASSIGN_OR_RETURN(*screenshot.mutable_data(), CaptureArea(driver, area, whole));
  } else {
    ASSIGN_OR_RETURN(*screenshot.mutable_data(), driver.clock->Capture());
  }

  // A PNG's size follows its signature and the start of its first chunk.
  constexpr size_t kWidthOffset = 16;
  if (screenshot.data().size() < kWidthOffset + 8) return absl::FailedPreconditionError("the browser gave no picture");
  const auto* size = reinterpret_cast<const unsigned char*>(screenshot.data().data()) + kWidthOffset;
  screenshot.set_width(boost::endian::load_big_u32(size));
  screenshot.set_height(boost::endian::load_big_u32(size + 4));
  screenshot.set_mime_type("image/png");
  *step.mutable_screenshot() = std::move(screenshot);
  return absl::OkStatus();
}

}  // namespace retake
