#include <algorithm>
#include <cmath>

#include "harness/actions/aiming.h"
#include "harness/actions/perform.h"

namespace retake {
namespace {

// Libraries tell a drag from a click by its moves, and some take a frame to follow each.
constexpr int kMovesPerDrag = 8;

}  // namespace

absl::Status Perform(Driver& driver, const v1::Click& click, v1::Step& step) {
  std::vector<Key> held;
  for (const std::string& modifier : click.modifiers()) {
    ASSIGN_OR_RETURN(const std::vector<Key> keys, ParseChord(modifier));
    held.insert(held.end(), keys.begin(), keys.end());
  }
  RETURN_IF_ERROR(PointAt(driver, click.target(), step));
  RETURN_IF_ERROR(driver.keyboard.Down(held));
  for (uint32_t count = 1; count <= std::max(click.count(), 1U); ++count) {
    RETURN_IF_ERROR(driver.mouse.Down(click.button(), count));
    RETURN_IF_ERROR(driver.mouse.Up(click.button(), count));
  }
  return driver.keyboard.Up(held);
}

absl::Status Perform(Driver& driver, const v1::Drag& drag, v1::Step& step) {
  // An end that does not exist must fail the step before the button is down.
  if (!drag.to().has_point()) RETURN_IF_ERROR(driver.dom.Pick(drag.to()).status());
  RETURN_IF_ERROR(PointAt(driver, drag.from(), step));
  RETURN_IF_ERROR(driver.mouse.Down(v1::BUTTON_LEFT));
  const auto glide = [&](const v1::Point& to, int moves) {
    const v1::Point from = driver.mouse.position().value_or(to);
    for (int move = 1; move <= moves; ++move) {
      const double share = static_cast<double>(move) / moves;
      RETURN_IF_ERROR(driver.settler.Wait(kTickMs));
      RETURN_IF_ERROR(
          driver.mouse.Move(MakePoint(std::lerp(from.x(), to.x(), share), std::lerp(from.y(), to.y(), share))));
    }
    return absl::OkStatus();
  };
  const int moves = std::max(1, kMovesPerDrag / (drag.via_size() + 1));
  for (const v1::Point& point : drag.via()) RETURN_IF_ERROR(glide(point, moves));
  v1::Step at_end;
  const absl::StatusOr<v1::Point> end = Aim(driver, drag.to(), at_end);
  if (end.ok()) {
    RETURN_IF_ERROR(glide(*end, moves));
    // A drop needs a last move over its target.
    RETURN_IF_ERROR(glide(*end, 1));
  }
  RETURN_IF_ERROR(driver.mouse.Up(v1::BUTTON_LEFT));
  return end.status();
}

absl::Status Perform(Driver& driver, const v1::Hover& hover, v1::Step& step) {
  return PointAt(driver, hover.target(), step);
}

absl::Status Perform(Driver& driver, const v1::MouseDown& down, v1::Step& step) {
  RETURN_IF_ERROR(PointAt(driver, down.target(), step));
  return driver.mouse.Down(down.button());
}

absl::Status Perform(Driver& driver, const v1::MouseUp& up, v1::Step& step) {
  RETURN_IF_ERROR(PointAt(driver, up.target(), step));
  return driver.mouse.Up(up.button());
}

absl::Status Perform(Driver& driver, const v1::Wheel& wheel, v1::Step& step) {
  RETURN_IF_ERROR(PointAt(driver, wheel.target(), step));
  if (driver.IsRenderBlocked()) return absl::FailedPreconditionError("the page is still blank, and cannot scroll");
  return driver.mouse.Wheel(wheel.delta_x(), wheel.delta_y());
}

}  // namespace retake
