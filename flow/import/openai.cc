// OpenAI's computer_call. Its points and distances are pixels of the screen.

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include "flow/import/formats.h"
#include "harness/actions/vocabulary.h"

namespace retake::import {
namespace {

// The action names no time.
constexpr double kOpenAiWaitSeconds = 2;

v1::Action DragAlong(Fields& action) {
  std::vector<v1::Target> path;
  for (const Json& point : action["path"].items()) path.push_back(action.PointIn(point, "path"));
  if (path.size() < 2) {
    action.Fail("its path has fewer than two points");
    return {};
  }
  v1::Action drag = make::Drag(path.front(), path.back());
  for (size_t i = 1; i + 1 < path.size(); ++i) *drag.mutable_drag()->add_via() = path[i].point();
  return drag;
}

v1::Action OpenAiAction(absl::string_view type, Fields& action) {
  if (type == "click" || type == "double_click") {
    const std::string button = action["button"].text();
    if (button == "back") return make::Back();
    if (button == "forward") return make::Forward();
    return make::Click(action.Point("x", "y"), action.Take(make::ButtonNamed(button == "wheel" ? "middle" : button)),
                       type == "click" ? 1 : 2);
  }
  if (type == "move") return make::Hover(action.Point("x", "y"));
  if (type == "drag") return DragAlong(action);
  if (type == "scroll") {
    return make::Wheel(action.Has("x") ? action.Point("x", "y") : v1::Target(),
                       action.Number(action.Has("scrollX") ? "scrollX" : "scroll_x", 0),
                       action.Number(action.Has("scrollY") ? "scrollY" : "scroll_y", 0));
  }
  if (type == "type") return make::Type(action.Text("text"));
  if (type == "keypress") return make::Press(absl::StrJoin(action.Keys("keys"), "+"));
  if (type == "wait") return make::Wait(action.Has("ms") ? action.Number("ms") / 1000 : kOpenAiWaitSeconds);
  if (type == "screenshot") return make::Screenshot();
  if (type == "goto") return make::Navigate(action.Text("url"));
  if (type == "back") return make::Back();
  if (type == "forward") return make::Forward();
  action.Fail(type.empty() ? "it has no action" : kUnknownAction);
  return {};
}

}  // namespace

void ConvertOpenAiCall(const Call& call, RunBuilder& run) {
  std::vector<Located> actions = Located{call.arguments, absl::StrCat(call.place, ".actions")}.items();
  if (actions.empty()) actions.push_back({call.arguments, call.place});
  for (const Located& action : actions) {
    const std::string type = call.name.empty() ? action.json["type"].text() : call.name;
    run.Convert(action.place, type.empty() ? "a call" : type, action.json,
                [&](Fields& fields) { run.Add(Holding(OpenAiAction(type, fields), fields.Keys("keys"))); });
  }
}

}  // namespace retake::import
