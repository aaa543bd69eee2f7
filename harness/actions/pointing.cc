#include <algorithm>
#include <cmath>

#include <absl/functional/function_ref.h>

#include "harness/actions/aiming.h"
#include "harness/actions/perform.h"

namespace retake {
namespace {

// Libraries tell a drag from a click by its moves, and some take a frame to follow each.
constexpr int kMovesPerDrag = 8;
// Further than the browser or a library lets the pointer stray before a press becomes a drag.
constexpr double kLiftDistance = 12;
// The browser keeps a tapped element :active for 150 ms, by a timer of its own that no step knows to wait for.
constexpr int64_t kTapActiveMs = 10 * kTickMs;

absl::Status ClickOnce(Mouse& mouse, v1::Button button, uint32_t count) {
  RETURN_IF_ERROR(mouse.Down(button, count));
  return mouse.Up(button, count);
}

// In so many moves, a tick apart.
absl::Status Glide(Driver& driver, const v1::Point& to, int moves) {
  const v1::Point from = driver.mouse.position().value_or(to);
  for (int move = 1; move <= moves; ++move) {
    const double share = static_cast<double>(move) / moves;
    RETURN_IF_ERROR(driver.settler.Wait(kTickMs));
    RETURN_IF_ERROR(
        driver.mouse.Move(MakePoint(std::lerp(from.x(), to.x(), share), std::lerp(from.y(), to.y(), share))));
  }
  return absl::OkStatus();
}

// A drag begins with a move, and takes what is then under the place of the press. So it must begin before a scroll.
absl::Status LiftBeforeScrolling(Driver& driver, const v1::Target& end) {
  ASSIGN_OR_RETURN(const Dom::Subject subject, driver.dom.Pick(end));
  ASSIGN_OR_RETURN(const Json needs_scroll, driver.dom.Call(subject, "needsReveal"));
  if (!needs_scroll.boolean()) return absl::OkStatus();
  const v1::Point from = driver.mouse.position().value_or(v1::Point());
  const double inwards = 2 * from.y() < driver.context.settings.viewport().height() ? 1 : -1;
  return Glide(driver, MakePoint(from.x(), from.y() + (inwards * kLiftDistance)), 3);
}

absl::Status CarryToEnd(Driver& driver, const v1::Drag& drag) {
  const int moves = std::max(1, kMovesPerDrag / (drag.via_size() + 1));
  for (const v1::Point& point : drag.via()) RETURN_IF_ERROR(Glide(driver, point, moves));
  if (drag.via().empty() && !drag.to().has_point()) RETURN_IF_ERROR(LiftBeforeScrolling(driver, drag.to()));
  ASSIGN_OR_RETURN(const v1::Point end, Locate(driver, drag.to()));
  RETURN_IF_ERROR(Glide(driver, end, moves));
  // A drop needs a last move over its target.
  return Glide(driver, end, 1);
}

// The keys come up also if the work fails, since the session may go on.
absl::Status WhileHolding(Driver& driver, const google::protobuf::RepeatedPtrField<std::string>& modifiers,
                          absl::FunctionRef<absl::Status()> work) {
  if (modifiers.empty()) return work();
  std::vector<Key> held;
  for (const std::string& modifier : modifiers) {
    ASSIGN_OR_RETURN(const std::vector<Key> keys, ParseChord(modifier));
    held.insert(held.end(), keys.begin(), keys.end());
  }
  RETURN_IF_ERROR(driver.keyboard.Down(held));
  absl::Status status = work();
  status.Update(driver.keyboard.Up(held));
  return status;
}

}  // namespace

absl::Status Perform(Driver& driver, const v1::Click& click, v1::Step& step) {
  const bool taps =
      driver.context.settings.touch() && click.button() != v1::BUTTON_RIGHT && click.button() != v1::BUTTON_MIDDLE;
  RETURN_IF_ERROR(PointAt(driver, click.target(), taps ? Need::kTap : Need::kPress, step));
  if (taps && driver.IsRenderBlocked())
    return absl::FailedPreconditionError("the page is still blank, and cannot be tapped");
  const absl::Status clicked = WhileHolding(driver, click.modifiers(), [&] {
    for (uint32_t count = 1; count <= std::max(click.count(), 1U); ++count) {
      RETURN_IF_ERROR(taps ? driver.finger.Tap(count) : ClickOnce(driver.mouse, click.button(), count));
    }
    return absl::OkStatus();
  });
  RETURN_IF_ERROR(clicked);
  const bool awaits_release = taps && driver.context.is_virtual() && !driver.context.settling.disabled();
  return awaits_release ? driver.settler.Wait(kTapActiveMs) : absl::OkStatus();
}

absl::Status Perform(Driver& driver, const v1::Drag& drag, v1::Step& step) {
  // An end that does not exist must fail the step before the button is down.
  if (!drag.to().has_point()) RETURN_IF_ERROR(AwaitElement(driver, drag.to()).status());
  RETURN_IF_ERROR(PointAt(driver, drag.from(), Need::kPress, step));
  return WhileHolding(driver, drag.modifiers(), [&] {
    RETURN_IF_ERROR(driver.mouse.Down(v1::BUTTON_LEFT));
    absl::Status carried = CarryToEnd(driver, drag);
    carried.Update(driver.mouse.Up(v1::BUTTON_LEFT));
    return carried;
  });
}

absl::Status Perform(Driver& driver, const v1::Hover& hover, v1::Step& step) {
  return WhileHolding(driver, hover.modifiers(), [&] { return PointAt(driver, hover.target(), Need::kPointer, step); });
}

absl::Status Perform(Driver& driver, const v1::MouseDown& down, v1::Step& step) {
  RETURN_IF_ERROR(PointAt(driver, down.target(), Need::kPress, step));
  return driver.mouse.Down(down.button());
}

absl::Status Perform(Driver& driver, const v1::MouseUp& up, v1::Step& step) {
  // What is being dragged may cover the target.
  RETURN_IF_ERROR(PointAt(driver, up.target(), Need::kPresence, step));
  return driver.mouse.Up(up.button());
}

absl::Status Perform(Driver& driver, const v1::Wheel& wheel, v1::Step& step) {
  RETURN_IF_ERROR(PointAt(driver, wheel.target(), Need::kPointer, step));
  if (driver.IsRenderBlocked()) return absl::FailedPreconditionError("the page is still blank, and cannot scroll");
  return WhileHolding(driver, wheel.modifiers(), [&] { return driver.mouse.Wheel(wheel.delta_x(), wheel.delta_y()); });
}

}  // namespace retake
