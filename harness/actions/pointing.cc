#include "harness/actions/pointing.h"

#include <algorithm>
#include <cmath>

namespace retake {
namespace {

// Libraries tell a drag from a click by its moves, and some take a frame to follow each.
constexpr int kMovesPerDrag = 8;

// Where a target is, and what a click there would hit.
absl::StatusOr<v1::Point> Aim(Driver& driver, const v1::Target& target, v1::Step& step) {
  v1::Point point = target.point();
  if (!target.has_point()) {
    ASSIGN_OR_RETURN(const Dom::Subject subject, Reveal(driver, target));
    ASSIGN_OR_RETURN(const Dom::Placed placed, driver.dom.Place(subject));
    const v1::Rect& box = placed.element.box();
    point =
        target.has_offset() ? MakePoint(box.x() + target.offset().x(), box.y() + target.offset().y()) : placed.center;
    const v1::Size& viewport = driver.context.settings.viewport();
    if (point.x() < 0 || point.y() < 0 || point.x() >= viewport.width() || point.y() >= viewport.height()) {
      return absl::NotFoundError(placed.element.selector() + " cannot be brought into the viewport");
    }
    *step.mutable_element() = placed.element;
    if (placed.reachable && !target.has_offset()) return point;
  }
  if (const absl::StatusOr<Dom::Placed> hit = driver.dom.PlaceAt(point); hit.ok())
    *step.mutable_element() = hit->element;
  return point;
}

}  // namespace

absl::StatusOr<Dom::Subject> Reveal(Driver& driver, const v1::Target& target) {
  ASSIGN_OR_RETURN(Dom::Subject subject, driver.dom.Pick(target));
  if (target.has_point()) return subject;
  ASSIGN_OR_RETURN(const Json scrolled, driver.dom.Call(subject, "reveal"));
  if (!scrolled.boolean()) return subject;
  // The page may answer a scroll by moving things, or by drawing them anew.
  RETURN_IF_ERROR(driver.settler.Wait(2 * kTickMs));
  return driver.dom.Pick(target);
}

absl::Status NoteElement(Driver& driver, const Dom::Subject& subject, v1::Step& step) {
  ASSIGN_OR_RETURN(const Dom::Placed placed, driver.dom.Place(subject));
  *step.mutable_element() = placed.element;
  return absl::OkStatus();
}

absl::Status PointAt(Driver& driver, const v1::Target& target, v1::Step& step) {
  v1::Target aimed = target;
  if (target.kind_case() == v1::Target::KIND_NOT_SET) {
    const v1::Size& viewport = driver.context.settings.viewport();
    *aimed.mutable_point() =
        driver.mouse.position().value_or(MakePoint(viewport.width() / 2.0, viewport.height() / 2.0));
  }
  ASSIGN_OR_RETURN(const v1::Point point, Aim(driver, aimed, step));
  return driver.mouse.Move(point);
}

absl::Status Click(Driver& driver, const v1::Click& click, v1::Step& step) {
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

absl::Status Drag(Driver& driver, const v1::Drag& drag, v1::Step& step) {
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

}  // namespace retake
