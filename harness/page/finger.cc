#include "harness/page/finger.h"

#include <algorithm>

#include <absl/time/clock.h>

namespace retake {
namespace {

// The browser joins taps into a double tap by their times, which must not depend on how fast Retake runs.
constexpr absl::Duration kWithinDoubleTap = absl::Milliseconds(100);
constexpr absl::Duration kBetweenTaps = absl::Milliseconds(600);

}  // namespace

absl::Status Finger::Tap(uint32_t count) {
  tapped_at_ = count > 1 ? tapped_at_ + kWithinDoubleTap : std::max(absl::Now(), tapped_at_ + kBetweenTaps);
  const auto event = [&](const char* type, JsonArray points) {
    return JsonObject{{"type", type},
                      {"touchPoints", std::move(points)},
                      {"modifiers", keyboard_.modifiers()},
                      {"timestamp", absl::ToDoubleSeconds(tapped_at_ - absl::UnixEpoch())}};
  };
  const v1::Point at = mouse_.position().value_or(v1::Point());
  const JsonObject point{{"x", at.x()}, {"y", at.y()}};
  RETURN_IF_ERROR(input_.Start("Input.dispatchTouchEvent", event("touchStart", JsonArray(1, point))).status());
  // The finger lifts without waiting for the page, or a slow one would make a long press of it.
  const auto lifted = context_.cdp.Send(tabs_.current()->session, "Input.dispatchTouchEvent", event("touchEnd", {}));
  // The browser sends a touch only after a frame, which tells it where the page listens for one.
  RETURN_IF_ERROR(cdp::UnlessGone(clock_.AwaitDrawing(lifted, [] {}).status()));
  // The click is on its way by now, and the page gets events in their order.
  return cdp::UnlessGone(context_.cdp.Await(mouse_.ReleaseMoves()).status());
}

}  // namespace retake
