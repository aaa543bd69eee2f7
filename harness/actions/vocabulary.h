#pragma once

// The actions that every format is translated into.

#include <string>
#include <vector>

#include "base/status.h"
#include "retake/v1/action.pb.h"

namespace retake::make {

// Fails unless both sides are whole numbers of a plausible size.
absl::StatusOr<v1::Size> SizeOf(double width, double height);

v1::Point PointOf(double x, double y);
v1::Target At(double x, double y);
v1::Target BySelector(absl::string_view selector);
v1::Target ByText(absl::string_view text);

// Such as `[name="q"]`, or `#buy` for a plain id.
std::string AttributeSelector(absl::string_view name, absl::string_view value);

// A point of a picture of size `seen`, in the viewport. It is rounded to a whole pixel, as the agents' own tools do.
v1::Target ScaledPoint(double x, double y, const v1::Size& seen, const v1::Size& viewport);

// "left", "middle" or "right". Empty means the left one.
absl::StatusOr<v1::Button> ButtonNamed(absl::string_view name);

// Where a target has no kind, the action happens where the pointer is.
v1::Action Click(const v1::Target& target, v1::Button button = v1::BUTTON_UNSPECIFIED, int count = 1,
                 const std::vector<std::string>& modifiers = {});
v1::Action MouseDown(const v1::Target& target, v1::Button button = v1::BUTTON_UNSPECIFIED);
v1::Action MouseUp(const v1::Target& target, v1::Button button = v1::BUTTON_UNSPECIFIED);
v1::Action Wheel(const v1::Target& target, double delta_x, double delta_y);

// `direction` is "up", "down", "left" or "right".
absl::StatusOr<v1::Action> WheelTowards(const v1::Target& target, absl::string_view direction, double distance);

// A distance of zero means the usual one.
v1::Action ScrollDown(double distance = 0);
v1::Action ScrollUp(double distance = 0);

// With no target, the page scrolls.
v1::Action ScrollTo(const v1::Target& target, double x, double y);

v1::Action Launch(absl::string_view url);
v1::Action Navigate(absl::string_view url);
v1::Action Hover(const v1::Target& target);
v1::Action Drag(const v1::Target& from, const v1::Target& to);
v1::Action Type(absl::string_view text);
v1::Action Fill(const v1::Target& target, absl::string_view text);
v1::Action Press(absl::string_view key, double hold_seconds = 0);
v1::Action Wait(double seconds);
v1::Action WaitFor(const v1::Target& target, bool hidden = false);
v1::Action Resize(const v1::Size& size);
v1::Action Screenshot();
v1::Action Back();
v1::Action Forward();
v1::Action Reload();
v1::Action Close();

}  // namespace retake::make
