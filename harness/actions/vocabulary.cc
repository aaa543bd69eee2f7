#include "harness/actions/vocabulary.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>

#include "base/text.h"

namespace retake::make {
namespace {

uint32_t WholeNumber(double value) {
  return static_cast<uint32_t>(std::clamp<double>(std::round(value), 0, std::numeric_limits<uint32_t>::max()));
}

// The action of the kind that `choose` selects, with the fields that `fill` sets.
template <typename Kind, typename Filler>
v1::Action ActionOf(Kind* (v1::Action::*choose)(), Filler fill) {
  v1::Action action;
  fill(*(action.*choose)());
  return action;
}

template <typename Kind>
v1::Action ActionOf(Kind* (v1::Action::*choose)()) {
  return ActionOf(choose, [](Kind&) {});
}

template <typename Kind>
void Aim(Kind& kind, const v1::Target& target) {
  if (target.kind_case() != v1::Target::KIND_NOT_SET) *kind.mutable_target() = target;
}

}  // namespace

absl::StatusOr<v1::Size> SizeOf(double width, double height) {
  constexpr double kLargestSide = 100'000;
  for (const double side : {width, height}) {
    if (side < 1 || side > kLargestSide || side != std::floor(side)) {
      return absl::InvalidArgumentError(absl::StrCat(width, "x", height, " is not a size in pixels"));
    }
  }
  v1::Size size;
  size.set_width(WholeNumber(width));
  size.set_height(WholeNumber(height));
  return size;
}

v1::Point PointOf(double x, double y) {
  v1::Point point;
  point.set_x(x);
  point.set_y(y);
  return point;
}

v1::Target At(double x, double y) {
  v1::Target target;
  *target.mutable_point() = PointOf(x, y);
  return target;
}

v1::Target BySelector(absl::string_view selector) {
  v1::Target target;
  target.set_selector(std::string(selector));
  return target;
}

v1::Target ByText(absl::string_view text) {
  v1::Target target;
  target.set_text(std::string(text));
  return target;
}

std::string AttributeSelector(absl::string_view name, absl::string_view value) {
  const bool is_plain = !value.empty() && absl::ascii_isalpha(value[0]) && std::ranges::all_of(value, [](char c) {
    return absl::ascii_isalnum(c) || c == '-' || c == '_';
  });
  if (name == "id" && is_plain) return absl::StrCat("#", value);
  return absl::StrCat("[", name, "=\"", absl::StrReplaceAll(value, {{"\\", "\\\\"}, {"\"", "\\\""}, {"\n", "\\a "}}),
                      "\"]");
}

v1::Target ScaledPoint(double x, double y, const v1::Size& seen, const v1::Size& viewport) {
  const auto scale = [](double position, double from, double to) {
    const double scaled = std::round(position * to / from);
    return position <= from ? std::min(scaled, to - 1) : scaled;  // Rounding must not push the edge outside.
  };
  return At(scale(x, seen.width(), viewport.width()), scale(y, seen.height(), viewport.height()));
}

absl::StatusOr<v1::Button> ButtonNamed(absl::string_view name) {
  if (name.empty() || name == "left") return v1::BUTTON_UNSPECIFIED;
  if (name == "middle") return v1::BUTTON_MIDDLE;
  if (name == "right") return v1::BUTTON_RIGHT;
  return absl::InvalidArgumentError(absl::StrCat("there is no \"", Shorten(name, 40), "\" button"));
}

v1::Action Click(const v1::Target& target, v1::Button button, int count, const std::vector<std::string>& modifiers) {
  return ActionOf(&v1::Action::mutable_click, [&](v1::Click& click) {
    Aim(click, target);
    click.set_button(button);
    if (count > 1) click.set_count(count);
    for (const std::string& modifier : modifiers) click.add_modifiers(modifier);
  });
}

v1::Action MouseDown(const v1::Target& target, v1::Button button) {
  return ActionOf(&v1::Action::mutable_mouse_down, [&](v1::MouseDown& down) {
    Aim(down, target);
    down.set_button(button);
  });
}

v1::Action MouseUp(const v1::Target& target, v1::Button button) {
  return ActionOf(&v1::Action::mutable_mouse_up, [&](v1::MouseUp& up) {
    Aim(up, target);
    up.set_button(button);
  });
}

v1::Action Wheel(const v1::Target& target, double delta_x, double delta_y) {
  return ActionOf(&v1::Action::mutable_wheel, [&](v1::Wheel& wheel) {
    Aim(wheel, target);
    wheel.set_delta_x(delta_x);
    wheel.set_delta_y(delta_y);
  });
}

absl::StatusOr<v1::Action> WheelTowards(const v1::Target& target, absl::string_view direction, double distance) {
  const std::string way = absl::AsciiStrToLower(direction);
  if (way == "down" || way == "up") return Wheel(target, 0, way == "down" ? distance : -distance);
  if (way == "right" || way == "left") return Wheel(target, way == "right" ? distance : -distance, 0);
  return absl::InvalidArgumentError(absl::StrCat("\"", Shorten(direction, 40), "\" is not up, down, left or right"));
}

v1::Action ScrollDown(double distance) {
  return ActionOf(&v1::Action::mutable_scroll_down, [&](auto& scroll) { scroll.set_distance(WholeNumber(distance)); });
}

v1::Action ScrollUp(double distance) {
  return ActionOf(&v1::Action::mutable_scroll_up, [&](auto& scroll) { scroll.set_distance(WholeNumber(distance)); });
}

v1::Action Launch(absl::string_view url) {
  return ActionOf(&v1::Action::mutable_launch, [&](v1::Launch& launch) { launch.set_url(std::string(url)); });
}

v1::Action Navigate(absl::string_view url) {
  return ActionOf(&v1::Action::mutable_navigate, [&](v1::Navigate& navigate) { navigate.set_url(std::string(url)); });
}

v1::Action Hover(const v1::Target& target) {
  return ActionOf(&v1::Action::mutable_hover, [&](v1::Hover& hover) { Aim(hover, target); });
}

v1::Action Drag(const v1::Target& from, const v1::Target& to) {
  return ActionOf(&v1::Action::mutable_drag, [&](v1::Drag& drag) {
    *drag.mutable_from() = from;
    *drag.mutable_to() = to;
  });
}

v1::Action Type(absl::string_view text) {
  return ActionOf(&v1::Action::mutable_type, [&](v1::Type& type) { type.set_text(std::string(text)); });
}

v1::Action Fill(const v1::Target& target, absl::string_view text) {
  return ActionOf(&v1::Action::mutable_fill, [&](v1::Fill& fill) {
    Aim(fill, target);
    fill.set_text(std::string(text));
  });
}

v1::Action Press(absl::string_view key, double hold_seconds) {
  return ActionOf(&v1::Action::mutable_press, [&](v1::Press& press) {
    press.set_key(std::string(key));
    press.set_hold_ms(WholeNumber(hold_seconds * 1000));
  });
}

v1::Action Wait(double seconds) {
  return ActionOf(&v1::Action::mutable_wait,
                  [&](v1::Wait& wait) { wait.set_duration_ms(WholeNumber(seconds * 1000)); });
}

v1::Action WaitFor(const v1::Target& target, bool hidden) {
  return ActionOf(&v1::Action::mutable_wait_for, [&](v1::WaitFor& wait) {
    Aim(wait, target);
    wait.set_hidden(hidden);
  });
}

v1::Action Resize(const v1::Size& size) {
  return ActionOf(&v1::Action::mutable_resize, [&](v1::Resize& resize) { *resize.mutable_viewport() = size; });
}

v1::Action ScrollTo(const v1::Target& target, double x, double y) {
  return ActionOf(&v1::Action::mutable_scroll_to, [&](v1::ScrollTo& scroll) {
    Aim(scroll, target);
    *scroll.mutable_position() = PointOf(x, y);
  });
}

v1::Action Screenshot() { return ActionOf(&v1::Action::mutable_screenshot); }
v1::Action Back() { return ActionOf(&v1::Action::mutable_back); }
v1::Action Forward() { return ActionOf(&v1::Action::mutable_forward); }
v1::Action Reload() { return ActionOf(&v1::Action::mutable_reload); }
v1::Action Close() { return ActionOf(&v1::Action::mutable_close); }

}  // namespace retake::make
