#include "harness/driver/capture.h"

#include <cmath>

#include <boost/endian/conversion.hpp>

#include "harness/driver/pose.h"
#include "harness/driver/stillness.h"
#include "harness/driver/whole_picture.h"
#include "harness/page/blank_picture.h"
#include "harness/page/storybook.h"

namespace retake {
namespace {

constexpr size_t kMaxTitle = 500;

}  // namespace

absl::Status Capture(Driver& driver, const v1::Action& action, v1::Step& step) {
  const v1::TakeScreenshot& wanted = action.screenshot();
  driver.dom.RestoreSelects();
  const Json title = driver.dom.Call({driver.tabs.current()->frames.front()}, "title").value_or(Json());
  step.set_title(driver.context.journal.Clean(title.view(), kMaxTitle));

  v1::Screenshot screenshot;
  v1::Rect& area = *screenshot.mutable_area();
  area.set_width(driver.context.settings.viewport().width());
  area.set_height(driver.context.settings.viewport().height());
  screenshot.set_premature(driver.LacksStyleOrScript());
  if (driver.IsRenderBlocked()) {
    const double scale = driver.context.settings.scale_factor();
    screenshot.set_data(BlankPicture(std::lround(area.width() * scale), std::lround(area.height() * scale)));
    driver.context.journal.Note(v1::EVENT_KIND_STILL_BUSY, "The page is blank until its styles and scripts have come");
  } else if (wanted.has_target()) {
    ASSIGN_OR_RETURN(const Dom::Subject subject, driver.dom.Pick(wanted.target()));
    ASSIGN_OR_RETURN(const Dom::Placed placed, driver.dom.Place(subject));
    *step.mutable_element() = placed.element;
    RETURN_IF_ERROR(TakeWholePicture(driver, subject, screenshot));
  } else if (action.has_story()) {
    ASSIGN_OR_RETURN(const v1::Rect content, ReadStoryBox(driver.tabs, driver.runtime));
    RETURN_IF_ERROR(TakeWholePicture(driver, std::nullopt, screenshot, content));
  } else if (wanted.full_page()) {
    RETURN_IF_ERROR(TakeWholePicture(driver, std::nullopt, screenshot));
  } else {
    RETURN_IF_ERROR(Freeze(driver));
    if (step.has_screenshot()) return driver.clock->SkipCapture();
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

absl::Status ReleasePage(Driver& driver) {
  RETURN_IF_ERROR(ReleaseStill(driver));
  if (!driver.context.settings.still_pictures()) return absl::OkStatus();
  // Only the real clock has drawn the page since it was posed.
  return EndPoses(driver.tabs, driver.runtime,
                  [&] { return driver.context.is_virtual() ? absl::OkStatus() : driver.settler.CatchUp(); });
}

}  // namespace retake
