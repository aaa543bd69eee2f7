#include "harness/actions/validate.h"

#include "harness/actions/checks.h"
#include "harness/actions/devices.h"
#include "harness/actions/table.h"
#include "recorder/stand_in.h"

namespace retake {
namespace {

absl::Status CheckStandIns(const v1::Action& action) {
  size_t end = 0;
  for (const v1::StandIn& place : action.stand_ins()) {
    RETURN_IF_ERROR(Require(place.number() > 0 && place.offset() >= end && StandInAt(action, place),
                            "stand_ins must lie in the action's text, in order, and have numbers from 1"));
    end = place.offset() + place.size();
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status ValidateAction(const v1::Action& action, const v1::Size& viewport) {
  RETURN_IF_ERROR(Require(action.kind_case() != v1::Action::KIND_NOT_SET,
                          "the action is empty, or is one that this version of Retake does not know"));
  RETURN_IF_ERROR(RowOf(action).check(action, viewport));
  RETURN_IF_ERROR(CheckStandIns(action));
  RETURN_IF_ERROR(Require(v1::OutlineMode_IsValid(action.with_outline()), "unknown outline mode"));
  for (const v1::Target* target : TargetsOf(action)) RETURN_IF_ERROR(CheckTarget(*target, viewport));
  RETURN_IF_ERROR(Require(WaitOf(action) <= kMaxWaitMs, ActionName(action), " may take at most 24 hours of page time"));
  return CheckSettling(action.settling());
}

v1::Size ViewportOf(const v1::Settings& settings) {
  v1::Size size = settings.device().empty() ? settings.viewport() : WithDevice(settings).viewport();
  if (size.width() == 0) size.set_width(kDefaultViewportWidth);
  if (size.height() == 0) size.set_height(kDefaultViewportHeight);
  return size;
}

v1::Size ViewportAfter(const v1::Action& action, const v1::Size& viewport) {
  if (action.has_resize()) return action.resize().viewport();
  return action.has_launch() ? ViewportOf(action.launch().settings()) : viewport;
}

}  // namespace retake
