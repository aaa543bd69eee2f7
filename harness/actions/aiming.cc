#include "harness/actions/aiming.h"

#include <algorithm>

#include <absl/strings/str_cat.h>

#include "recorder/action_fields.h"

namespace retake {
namespace {

constexpr int64_t kTargetWaitMs = 5000;

// Lets the page run until `attempt` succeeds. ABORTED is a document that went away under it.
absl::Status Persist(Driver& driver, absl::FunctionRef<absl::Status()> attempt) {
  PageContext& context = driver.context;
  // Beside a live server page time takes wall time, and the step must still fail within its deadline.
  const int64_t most = std::min(kTargetWaitMs, absl::ToInt64Milliseconds(context.cdp.allowed()) / 2);
  for (const int64_t end = context.page_time() + most;;) {
    absl::Status status = attempt();
    context.acted_at = context.page_time();
    const bool may_pass = absl::IsNotFound(status) || absl::IsFailedPrecondition(status) || absl::IsAborted(status);
    const int64_t left = end - context.page_time();
    if (!may_pass || left <= 0) return status;
    RETURN_IF_ERROR(driver.settler.WaitForChange(left));
  }
}

absl::StatusOr<Dom::Subject> RevealNow(Driver& driver, const v1::Target& target) {
  ASSIGN_OR_RETURN(Dom::Subject subject, driver.dom.Pick(target));
  if (target.has_point()) return subject;
  ASSIGN_OR_RETURN(const Json scrolled, driver.dom.Call(subject, "reveal"));
  if (!scrolled.boolean()) return subject;
  // The page may answer a scroll by moving things, or by drawing them anew.
  RETURN_IF_ERROR(driver.settler.Wait(2 * kTickMs));
  driver.context.acted_at = driver.context.page_time();
  return driver.dom.Pick(target);
}

// A target's element in view, and the point on it that the action uses.
struct Aim {
  Dom::Subject subject;
  Dom::Placed placed;
  v1::Point point;

  // An offset may lead off the element on purpose.
  bool IsOnElement() const { return Contains(placed.element.box(), point); }
};

absl::StatusOr<Aim> AimNow(Driver& driver, const v1::Target& target) {
  Aim aim;
  ASSIGN_OR_RETURN(aim.subject, RevealNow(driver, target));
  ASSIGN_OR_RETURN(aim.placed, driver.dom.Place(aim.subject));
  const v1::Rect& box = aim.placed.element.box();
  aim.point =
      target.has_offset() ? MakePoint(box.x() + target.offset().x(), box.y() + target.offset().y()) : aim.placed.center;
  const v1::Size& viewport = driver.context.settings.viewport();
  if (Contains(MakeRect(0, 0, viewport.width(), viewport.height()), aim.point)) return aim;
  return absl::NotFoundError(aim.placed.element.selector() + " cannot be brought into the viewport");
}

absl::Status Obstacle(const v1::Element& element, absl::string_view state) {
  return absl::FailedPreconditionError(
      absl::StrCat(element.selector(), " is ", state, "; set force to act on it all the same"));
}

absl::Status CheckUncovered(Driver& driver, const Dom::Subject& subject, const v1::Element& element,
                            const v1::Point& point) {
  ASSIGN_OR_RETURN(const std::string cover, driver.dom.CoverOf(subject, point));
  return cover.empty() ? absl::OkStatus() : Obstacle(element, "covered by " + cover);
}

// The page may answer the pointer's arrival with something else under it.
absl::Status NoteHit(Driver& driver, const v1::Point& point, v1::Step& step) {
  RETURN_IF_ERROR(driver.input.Prepare());
  const uint32_t other_matches = step.element().other_matches();
  if (const absl::StatusOr<Dom::Placed> hit = driver.dom.PlaceAt(point); hit.ok()) {
    *step.mutable_element() = hit->element;
    step.mutable_element()->set_other_matches(other_matches);
  }
  return driver.context.cdp.failure();
}

absl::Status MovePointer(Driver& driver, const v1::Point& point, bool is_finger) {
  if (!is_finger) return driver.mouse.Move(point);
  driver.mouse.Place(point);
  return absl::OkStatus();
}

absl::Status PointAtElement(Driver& driver, const v1::Target& target, Need need, v1::Step& step) {
  const bool is_finger = need == Need::kTap;
  if (is_finger) need = Need::kPress;
  step.clear_element();
  ASSIGN_OR_RETURN(const Aim aim, AimNow(driver, target));
  const v1::Element& element = *step.mutable_element() = aim.placed.element;
  if (target.force() || !aim.IsOnElement()) need = Need::kPresence;
  if (need == Need::kPress && aim.placed.disabled) return Obstacle(element, "disabled");
  if (need != Need::kPresence) RETURN_IF_ERROR(CheckUncovered(driver, aim.subject, element, aim.point));
  RETURN_IF_ERROR(MovePointer(driver, aim.point, is_finger));
  if (need == Need::kPress && !is_finger) {
    RETURN_IF_ERROR(driver.input.Prepare());
    RETURN_IF_ERROR(CheckUncovered(driver, aim.subject, element, aim.point));
  }
  const bool may_hit_another = !aim.placed.reachable || target.has_offset() || target.force();
  return may_hit_another ? NoteHit(driver, aim.point, step) : absl::OkStatus();
}

absl::Status NoteDurable(Driver& driver, v1::Target& target, bool may_name_any) {
  target.clear_durable();
  if (target.has_within() && !target.has_ref()) RETURN_IF_ERROR(NoteDurable(driver, *target.mutable_within(), false));
  if (!target.has_ref() && !(may_name_any && (target.has_point() || target.has_selector()))) return absl::OkStatus();
  ASSIGN_OR_RETURN(const Dom::Subject subject, driver.dom.Pick(target));
  if (target.has_selector()) {
    ASSIGN_OR_RETURN(const Json is_generated, driver.dom.Call(subject, "isFoundByGeneratedId", {target.selector()}));
    if (!is_generated.boolean()) return absl::OkStatus();
  }
  ASSIGN_OR_RETURN(*target.mutable_durable(), driver.dom.DurableTarget(subject, target.has_point()));
  return absl::OkStatus();
}

}  // namespace

absl::Status NoteDurableTargets(Driver& driver, v1::Action& action) {
  for (v1::Target* target : MutableTargetsOf(action)) {
    // Elsewhere a point is a place, not an element.
    const bool means_element = !target->has_point() || action.has_click() || action.has_hover();
    // The action itself says what is wrong with a target.
    NoteDurable(driver, *target, means_element && driver.outliner.IsWanted(action)).IgnoreError();
  }
  return driver.context.cdp.failure();
}

absl::StatusOr<Dom::Subject> AwaitElement(Driver& driver, const v1::Target& target, bool may_be_hidden) {
  absl::StatusOr<Dom::Subject> subject;
  RETURN_IF_ERROR(Persist(driver, [&] { return (subject = driver.dom.Pick(target, may_be_hidden)).status(); }));
  return subject;
}

absl::StatusOr<Dom::Subject> Reveal(Driver& driver, const v1::Target& target) {
  absl::StatusOr<Dom::Subject> subject;
  RETURN_IF_ERROR(Persist(driver, [&] { return (subject = RevealNow(driver, target)).status(); }));
  return subject;
}

absl::StatusOr<Dom::Subject> RevealField(Driver& driver, const v1::Target& target, v1::Step& step) {
  Dom::Subject subject;
  RETURN_IF_ERROR(Persist(driver, [&]() -> absl::Status {
    step.clear_element();
    ASSIGN_OR_RETURN(subject, RevealNow(driver, target));
    ASSIGN_OR_RETURN(const Dom::Placed placed, driver.dom.Place(subject));
    *step.mutable_element() = placed.element;
    if (target.force() || target.has_point()) return absl::OkStatus();
    if (placed.disabled) return Obstacle(placed.element, "disabled");
    ASSIGN_OR_RETURN(const Json hidden, driver.dom.Call(subject, "isFieldHiddenByDesign"));
    return hidden.boolean() ? absl::OkStatus() : CheckUncovered(driver, subject, placed.element, placed.center);
  }));
  return subject;
}

absl::Status NoteElement(Driver& driver, const Dom::Subject& subject, v1::Step& step) {
  ASSIGN_OR_RETURN(const Dom::Placed placed, driver.dom.Place(subject));
  *step.mutable_element() = placed.element;
  return absl::OkStatus();
}

absl::StatusOr<v1::Point> Locate(Driver& driver, const v1::Target& target) {
  if (target.has_point()) return target.point();
  ASSIGN_OR_RETURN(const Aim aim, AimNow(driver, target));
  return aim.point;
}

absl::Status PointAt(Driver& driver, const v1::Target& target, Need need, v1::Step& step) {
  if (!target.has_point() && target.kind_case() != v1::Target::KIND_NOT_SET)
    return Persist(driver, [&] { return PointAtElement(driver, target, need, step); });
  const v1::Size& viewport = driver.context.settings.viewport();
  const v1::Point point =
      target.has_point() ? target.point()
                         : driver.mouse.position().value_or(MakePoint(viewport.width() / 2.0, viewport.height() / 2.0));
  RETURN_IF_ERROR(MovePointer(driver, point, need == Need::kTap));
  return NoteHit(driver, point, step);
}

}  // namespace retake
