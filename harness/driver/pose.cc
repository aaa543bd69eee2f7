#include "harness/driver/pose.h"

#include <absl/strings/str_cat.h>

namespace retake {
namespace {

JsonObject ToBox(const v1::Rect& rect) {
  return {{"x", rect.x()}, {"y", rect.y()}, {"width", rect.width()}, {"height", rect.height()}};
}

// Says whether the expression is true in any frame. A frame that has gone has nothing to restore.
bool EvaluateEverywhere(Tabs& tabs, Runtime& runtime, const std::string& expression) {
  std::vector<cdp::Connection::Pending> calls;
  for (const std::shared_ptr<Tab>& tab : tabs.all()) {
    for (const Frame& frame : tab->frames) {
      if (frame.isolated.context != 0) calls.push_back(runtime.Start(frame.isolated, expression));
    }
  }
  bool any = false;
  for (const cdp::Connection::Pending& call : calls) any = runtime.Finish(call).value_or(Json()).boolean() || any;
  return any;
}

}  // namespace

absl::StatusOr<Pose> Pose::Begin(Dom& dom, const Frame& top, const std::optional<Dom::Subject>& element) {
  Pose pose(dom, /*is_page=*/!element);
  pose.subjects_ = {element.value_or(Dom::Subject{top})};
  RETURN_IF_ERROR(dom.Call(pose.subjects_.back(), "beginPose", {element ? "element" : "page"}).status());
  while (!pose.subjects_.back().frame.parent_id.empty()) {
    ASSIGN_OR_RETURN(const Dom::Subject owner, dom.PickOwner(pose.subjects_.back().frame));
    RETURN_IF_ERROR(dom.Call(owner, "beginPose", {"frame"}).status());
    pose.subjects_.push_back(owner);
  }
  return pose;
}

absl::Status Pose::AimAtStart() {
  if (is_page_) return CallOutwards("aimAtStart", nullptr).status();
  v1::Rect all;
  all.set_width(1);
  all.set_height(1);
  return Aim(all);
}

absl::Status Pose::Aim(const v1::Rect& part) { return CallOutwards("aim", ToBox(part)).status(); }

absl::Status Pose::Rewind() { return CallOutwards("rewind", nullptr).status(); }

absl::StatusOr<bool> Pose::Arrange(bool is_first_piece) {
  bool moved = false;
  for (const Dom::Subject& subject : subjects_) {
    ASSIGN_OR_RETURN(const Json here, dom_->Call(subject, "pose.arrange", {is_first_piece}));
    moved = moved || here.boolean();
  }
  return moved;
}

absl::StatusOr<Pose::View> Pose::Look() {
  ASSIGN_OR_RETURN(const Json view, CallOutwards("look", nullptr));
  return View{ToRect(view["box"]), ToRect(view["port"])};
}

absl::Status Pose::NotePicture(const v1::Rect& part) {
  return CallOutwards("notePicture", JsonObject{{"part", ToBox(part)}, {"cut", false}}).status();
}

absl::StatusOr<Json> Pose::CallOutwards(absl::string_view method, boost::json::value argument) {
  Json answer;
  for (const Dom::Subject& subject : subjects_) {
    ASSIGN_OR_RETURN(answer, dom_->Call(subject, absl::StrCat("pose.", method), JsonArray(1, argument)));
    if (answer.exists()) argument = answer.value();
  }
  return answer;
}

absl::Status EndPoses(Tabs& tabs, Runtime& runtime, absl::FunctionRef<absl::Status()> catch_up) {
  absl::Status status = EvaluateEverywhere(tabs, runtime, "dom.pose?.restore()") ? catch_up() : absl::OkStatus();
  EvaluateEverywhere(tabs, runtime, "dom.endPose()");
  return status;
}

}  // namespace retake
