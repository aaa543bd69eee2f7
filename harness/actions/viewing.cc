#include <cmath>

#include "harness/actions/aiming.h"
#include "harness/actions/perform.h"

namespace retake {
namespace {

absl::Status Scroll(Driver& driver, uint32_t distance, int direction) {
  const double by =
      direction * (distance > 0 ? distance : std::round(driver.context.settings.viewport().height() * 5.0 / 6));
  const absl::StatusOr<Dom::Subject> scroller = driver.dom.PickScroller(by, driver.mouse.position());
  if (scroller.ok()) return driver.dom.Call(*scroller, "scrollBy", {by}).status();
  return absl::IsNotFound(scroller.status()) ? absl::OkStatus() : scroller.status();
}

}  // namespace

absl::Status Perform(Driver& driver, const v1::ScrollDown& scroll, v1::Step&) {
  return Scroll(driver, scroll.distance(), 1);
}

absl::Status Perform(Driver& driver, const v1::ScrollUp& scroll, v1::Step&) {
  return Scroll(driver, scroll.distance(), -1);
}

absl::Status Perform(Driver& driver, const v1::ScrollTo& scroll, v1::Step&) {
  ASSIGN_OR_RETURN(const Dom::Subject subject,
                   scroll.has_target() ? AwaitElement(driver, scroll.target()) : driver.dom.PickPage());
  return driver.dom.Call(subject, "scrollTo", {scroll.position().x(), scroll.position().y()}).status();
}

absl::Status Perform(Driver& driver, const v1::Resize& resize, v1::Step&) {
  *driver.context.settings.mutable_viewport() = resize.viewport();
  return driver.emulation.Resize();
}

absl::Status Perform(Driver& driver, const v1::TakeScreenshot& screenshot, v1::Step&) {
  return screenshot.has_target() ? Reveal(driver, screenshot.target()).status() : absl::OkStatus();
}

}  // namespace retake
