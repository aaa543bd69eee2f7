// Gemini's computer use functions. Their points are thousandths of the viewport.

#include <algorithm>
#include <cmath>

#include <absl/strings/str_join.h>

#include "flow/import/formats.h"
#include "harness/actions/vocabulary.h"

namespace retake::import {
namespace {

// Rounds down, as the reference agent does.
double FromThousandths(double thousandths, uint32_t extent) { return std::floor(thousandths * extent / 1000); }

v1::Target GeminiPoint(Fields& args, const v1::Size& viewport, absl::string_view x_key = "x",
                       absl::string_view y_key = "y") {
  const v1::Point point = args.Point(x_key, y_key).point();
  const auto scale = [](double value, uint32_t extent) {
    return value == 1000 ? extent - 1 : FromThousandths(value, extent);
  };
  return make::At(scale(point.x(), viewport.width()), scale(point.y(), viewport.height()));
}

v1::Action GeminiScroll(absl::string_view name, Fields& args, const v1::Size& viewport) {
  const std::string direction = args.Text("direction");
  const uint32_t extent = direction == "left" || direction == "right" ? viewport.width() : viewport.height();
  if (name == "scroll_document") {
    // The reference agent presses Page Down, which moves seven eighths of the viewport, or scrolls half of it sideways.
    if (direction == "down") return make::ScrollDown(extent * 0.875);
    if (direction == "up") return make::ScrollUp(extent * 0.875);
    return args.Take(make::WheelTowards({}, direction, std::floor(extent * 0.5)));
  }
  const bool in_pixels = args.Has("magnitude_in_pixels") || (name == "scroll" && !args.Has("magnitude"));
  const double distance =
      in_pixels ? args.Number("magnitude_in_pixels", 300) : FromThousandths(args.Number("magnitude", 800), extent);
  return args.Take(make::WheelTowards(args.Has("x") ? GeminiPoint(args, viewport) : v1::Target(), direction, distance));
}

void AddGeminiTyping(bool at_point, Fields& args, RunBuilder& run) {
  if (at_point || args.Has("x")) run.Add(make::Click(GeminiPoint(args, run.viewport())));
  const std::string text = args.Text("text") + (args.Flag("press_enter", false) ? "\n" : "");
  if (args.Flag("clear_before_typing", at_point)) {
    run.Add(make::Press("Control+a"));
    // Other text replaces the selection.
    if (text.empty() || text[0] == '\n') run.Add(make::Press("Delete"));
  }
  if (!text.empty()) run.Add(make::Type(text));
}

void AddGeminiAction(absl::string_view name, Fields& args, RunBuilder& run) {
  const v1::Size viewport = run.viewport();
  const auto point = [&] { return GeminiPoint(args, viewport); };
  if (name == "open_web_browser") return;  // The flow's launch stands for it.
  if (name == "navigate") {
    const std::string url = args.Text("url");
    return run.Add(make::Navigate(url.find(':') == std::string::npos ? "https://" + url : url));
  }
  if (name == "search") return run.Add(make::Navigate("https://www.google.com"));
  if (name == "go_back") return run.Add(make::Back());
  if (name == "go_forward") return run.Add(make::Forward());
  if (name == "click" || name == "click_at") return run.Add(make::Click(point()));
  if (name == "double_click") return run.Add(make::Click(point(), v1::BUTTON_UNSPECIFIED, 2));
  if (name == "triple_click") return run.Add(make::Click(point(), v1::BUTTON_UNSPECIFIED, 3));
  if (name == "right_click") return run.Add(make::Click(point(), v1::BUTTON_RIGHT));
  if (name == "middle_click") return run.Add(make::Click(point(), v1::BUTTON_MIDDLE));
  if (name == "move" || name == "hover_at") return run.Add(make::Hover(point()));
  if (name == "mouse_down") return run.Add(make::MouseDown(args.Has("x") ? point() : v1::Target()));
  if (name == "mouse_up") return run.Add(make::MouseUp(args.Has("x") ? point() : v1::Target()));
  if (name == "drag_and_drop") {
    const bool is_newer = args.Has("start_x");
    const v1::Target from = is_newer ? GeminiPoint(args, viewport, "start_x", "start_y") : point();
    return run.Add(make::Drag(from, is_newer ? GeminiPoint(args, viewport, "end_x", "end_y")
                                             : GeminiPoint(args, viewport, "destination_x", "destination_y")));
  }
  if (name == "type" || name == "type_text_at") return AddGeminiTyping(name == "type_text_at", args, run);
  if (name == "scroll" || name == "scroll_at" || name == "scroll_document")
    return run.Add(GeminiScroll(name, args, viewport));
  if (name == "press_key") return run.Add(make::Press(args.Text("key")));
  if (name == "hotkey" || name == "key_combination") return run.Add(make::Press(absl::StrJoin(args.Keys("keys"), "+")));
  if (name == "key_down") return run.KeyDown(args.Text("key"));
  if (name == "key_up") return run.KeyUp(args.Text("key"));
  if (name == "wait") return run.Add(make::Wait(args.Number("seconds", 1)));
  if (name == "wait_5_seconds") return run.Add(make::Wait(5));
  if (name == "take_screenshot") return run.Add(make::Screenshot());
  args.Fail(kUnknownAction);
}

}  // namespace

void ConvertGeminiCall(const Call& call, RunBuilder& run) {
  run.Say(call.arguments["intent"].view());
  run.Convert(call.place, call.name, call.arguments, [&](Fields& args) { AddGeminiAction(call.name, args, run); });
}

}  // namespace retake::import
