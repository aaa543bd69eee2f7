#include "harness/actions/aiming.h"

namespace retake {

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

}  // namespace retake
