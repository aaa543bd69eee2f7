#include "harness/page/mouse.h"

namespace retake {
namespace {

constexpr int kLeftBit = 1;

std::pair<const char*, int> NameAndBit(v1::Button button) {
  if (button == v1::BUTTON_RIGHT) return {"right", 2};
  if (button == v1::BUTTON_MIDDLE) return {"middle", 4};
  return {"left", kLeftBit};
}

}  // namespace

Mouse::Mouse(PageContext& context, Tabs& tabs, Clock& clock, Dom& dom, Input& input, const Keyboard& keyboard)
    : context_(context), tabs_(tabs), clock_(clock), dom_(dom), input_(input), keyboard_(keyboard) {
  tabs.OnAttach([this](const Target& target) {
    if (target.kind == Target::kTab) context_.cdp.Post(target.session, "Input.setInterceptDrags", {{"enabled", true}});
  });
  context_.cdp.On("Input.dragIntercepted", [this](auto&, const Json& event) { dragged_ = event["data"]; });
}

absl::Status Mouse::Move(const v1::Point& to) {
  position_ = to;
  if (dragged_) return SendDrag("dragOver");
  JsonObject event = Event("mouseMoved");
  if ((buttons_ & kLeftBit) != 0) event["button"] = "left";
  ASSIGN_OR_RETURN(const auto moved, input_.Start("Input.dispatchMouseEvent", std::move(event)));
  // On the real clock too, this saves the wait for a frame.
  const auto handling = context_.timer.During(StepTimer::kPage);
  const auto has_moved = [&] { return moved.result->has_value(); };
  for (bool done = false; !done;) {
    RETURN_IF_ERROR(cdp::UnlessGone(context_.cdp.Await(ReleaseMoves()).status()));
    ASSIGN_OR_RETURN(done,
                     context_.cdp.WaitUntil(has_moved, absl::Now() + absl::Milliseconds(20), "the pointer to move"));
  }
  if ((buttons_ & kLeftBit) == 0) return absl::OkStatus();

  RETURN_IF_ERROR(input_.CatchUp());
  ASSIGN_OR_RETURN(const bool began, dom_.TakeDragStart());
  if (!began) return absl::OkStatus();
  ASSIGN_OR_RETURN(const bool dragging, context_.cdp.WaitUntil([&] { return dragged_.has_value(); },
                                                               absl::Now() + absl::Seconds(2), "a drag to begin"));
  return dragging ? SendDrag("dragEnter") : absl::OkStatus();
}

absl::Status Mouse::Down(v1::Button button, uint32_t count) {
  const auto [name, bit] = NameAndBit(button);
  buttons_ |= bit;
  JsonObject event = Event("mousePressed");
  event["button"] = name;
  event["clickCount"] = count;
  return input_.Send("Input.dispatchMouseEvent", std::move(event));
}

absl::Status Mouse::Up(v1::Button button, uint32_t count) {
  const auto [name, bit] = NameAndBit(button);
  buttons_ &= ~bit;
  if (dragged_) {
    const absl::Status dropped = SendDrag("drop");
    dragged_.reset();
    return dropped;
  }
  JsonObject event = Event("mouseReleased");
  event["button"] = name;
  event["clickCount"] = count;
  return input_.Send("Input.dispatchMouseEvent", std::move(event));
}

absl::Status Mouse::Wheel(double delta_x, double delta_y) {
  JsonObject event = Event("mouseWheel");
  event["deltaX"] = delta_x;
  event["deltaY"] = delta_y;
  ASSIGN_OR_RETURN(const auto turned, input_.Start("Input.dispatchMouseEvent", std::move(event)));
  const auto handling = context_.timer.During(StepTimer::kPage);
  return cdp::UnlessGone(clock_.AwaitDrawing(turned, [&] { ReleaseMoves(); }).status());
}

JsonObject Mouse::Event(const char* type) const {
  const v1::Point at = position_.value_or(v1::Point());
  // The Pointer Events standard gives a mouse this pressure while a button is down.
  const double pressure = buttons_ != 0 ? 0.5 : 0;
  return {{"type", type},        {"x", at.x()},      {"y", at.y()}, {"modifiers", keyboard_.modifiers()},
          {"buttons", buttons_}, {"force", pressure}};
}

absl::Status Mouse::SendDrag(const char* type) {
  JsonObject event = Event(type);
  event["data"] = dragged_.value_or(Json()).value();
  return input_.Send("Input.dispatchDragEvent", std::move(event));
}

cdp::Connection::Pending Mouse::ReleaseMoves() {
  // js/isolated/dom.js keeps this key from the page.
  return context_.cdp.Send(tabs_.current()->session, "Input.dispatchKeyEvent",
                           {{"type", "keyUp"}, {"key", "F24"}, {"code", "F24"}, {"modifiers", keyboard_.modifiers()}});
}

}  // namespace retake
