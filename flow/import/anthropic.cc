// Anthropic's computer tool. Its points are pixels of the screen, and its key names are xdotool's.

#include <algorithm>

#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>

#include "flow/import/formats.h"
#include "harness/actions/vocabulary.h"

namespace retake::import {
namespace {

void AddAnthropicAction(const std::string& name, Fields& input, RunBuilder& run) {
  const auto point = [&](absl::string_view key) { return input.PointIn(input[key], key); };
  const v1::Target target = input.Has("coordinate") ? point("coordinate") : v1::Target();
  const std::vector<std::string> held = input.Keys(input.Has("text") ? "text" : "key");
  const auto click = [&](v1::Button button, int count) {
    if (!target.has_point() && !run.pointer().has_point())
      input.Fail("it has no coordinate, and the pointer has not moved yet");
    run.Add(make::Click(target, button, count, held));
  };

  if (name == "left_click") return click(v1::BUTTON_UNSPECIFIED, 1);
  if (name == "double_click") return click(v1::BUTTON_UNSPECIFIED, 2);
  if (name == "triple_click") return click(v1::BUTTON_UNSPECIFIED, 3);
  if (name == "right_click") return click(v1::BUTTON_RIGHT, 1);
  if (name == "middle_click") return click(v1::BUTTON_MIDDLE, 1);
  if (name == "mouse_move") return run.Add(make::Hover(point("coordinate")));
  if (name == "left_mouse_down") return run.Add(make::MouseDown(target));
  if (name == "left_mouse_up") return run.Add(make::MouseUp(target));
  if (name == "left_click_drag") {
    const bool from_pointer = !input.Has("start_coordinate") && run.pointer().has_point();
    return run.Add(
        Holding(make::Drag(from_pointer ? run.pointer() : point("start_coordinate"), point("coordinate")), held));
  }
  if (name == "scroll") {
    const double distance = input.Number("scroll_amount") * kPixelsPerNotch;
    return run.Add(Holding(input.Take(make::WheelTowards(target, input.Text("scroll_direction"), distance)), held));
  }
  AddAnthropicKeyOrLook(name, input, run);
}

}  // namespace

void AddAnthropicKeyOrLook(absl::string_view name, Fields& input, RunBuilder& run) {
  constexpr int kMostRepeats = 1000;
  if (name == "type") return run.Add(make::Type(input.Text("text")));
  if (name == "key") {
    // xdotool presses each of several chords in turn.
    const std::vector<std::string> chords = absl::StrSplit(input.Text("text"), ' ', absl::SkipEmpty());
    const double repeats = input.Number("repeat", 1);
    if (chords.empty()) return input.Fail("it names no key");
    if (repeats < 1 || (repeats > 1 && repeats * static_cast<double>(chords.size()) > kMostRepeats))
      return input.Fail(absl::StrCat("a repeat must make from 1 to ", kMostRepeats, " presses"));
    for (int round = 0; round < static_cast<int>(repeats); ++round) {
      for (const std::string& chord : chords) run.Add(make::Press(chord));
    }
    return;
  }
  if (name == "hold_key") return run.Add(make::Press(input.Text("text"), input.Number("duration")));
  if (name == "wait") return run.Add(make::Wait(input.Number("duration", 1)));
  if (name == "screenshot") return run.Add(make::Screenshot());
  const auto reading = {"zoom",          "cursor_position", "read_page",    "find",
                        "get_page_text", "read_console",    "read_network", "list_tabs"};
  input.Fail(std::ranges::count(reading, name) > 0 ? kOnlyReads : kUnknownAction);
}

void ConvertAnthropicCall(const Call& call, RunBuilder& run) {
  const std::string name = call.in_toolset ? call.name : call.arguments["action"].text();
  run.Convert(call.place, name.empty() ? "a call" : name, call.arguments,
              [&](Fields& input) { AddAnthropicAction(call.in_toolset ? name : input.Text("action"), input, run); });
}

}  // namespace retake::import
