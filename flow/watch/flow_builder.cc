#include "flow/watch/flow_builder.h"

#include <algorithm>

#include <absl/strings/str_cat.h>

#include "base/protobuf.h"

namespace retake {
namespace {

bool NameSameElement(v1::Target first, v1::Target second) {
  first.clear_offset();
  second.clear_offset();
  return first.SerializeAsString() == second.SerializeAsString();
}

}  // namespace

FlowBuilder::FlowBuilder(const std::string& url, const v1::Size& viewport) : viewport_(viewport) {
  *flow_.settings.mutable_viewport() = viewport;
  v1::Action launch;
  launch.mutable_launch()->set_url(url);
  Add(std::move(launch));
}

void FlowBuilder::Observe(const Json& message) {
  v1::Action action;
  if (!message["action"].exists() || !FromJson(SerializeJson(message["action"].value()), action).ok()) return;
  if (v1::Size size; message["viewport"].exists() && FromJson(SerializeJson(message["viewport"].value()), size).ok()) {
    FitViewport(size);
  }
  ++revision_;
  if (action.has_fill()) return AddFill(action.fill(), message);
  if (!Extend(action, message["again"].boolean())) Add(std::move(action), message["comment"].text());
}

void FlowBuilder::Add(v1::Action action, std::string comment) {
  flow_.steps.push_back({.action = std::move(action), .comment = std::move(comment)});
  edited_.clear();
  ++revision_;
}

void FlowBuilder::CorrectTraversal(size_t position, int64_t distance) {
  const auto place = flow_.steps.begin() + static_cast<ptrdiff_t>(position);
  if (distance == 0 || !place->action.has_back()) return;
  if (distance > 0) place->action.mutable_forward();
  flow_.steps.insert(place, std::abs(distance) - 1, FlowStep(*place));
  ++revision_;
}

void FlowBuilder::AnswerDialog(bool accepted, const std::string& prompt_text) {
  v1::Action& action = flow_.steps.back().action;
  if (!accepted) action.mutable_dialogs()->set_dismiss(true);
  if (accepted && !prompt_text.empty()) action.mutable_dialogs()->set_prompt_text(prompt_text);
  ++revision_;
}

void FlowBuilder::FitViewport(const v1::Size& viewport) {
  if (viewport.width() == viewport_.width() && viewport.height() == viewport_.height()) return;
  viewport_ = viewport;
  if (flow_.steps.size() == 1) {
    *flow_.settings.mutable_viewport() = viewport;
    return;
  }
  v1::Action resize;
  *resize.mutable_resize()->mutable_viewport() = viewport;
  Add(std::move(resize));
}

// Plain typing into an empty field stays typing, so that the page gets its key events. Anything else is a fill.
void FlowBuilder::AddFill(const v1::Fill& fill, const Json& message) {
  const std::string field = fill.target().SerializeAsString();
  if (edited_ != field) {
    v1::Action fresh;
    if (message["was_empty"].boolean()) fresh.mutable_type();
    Add(std::move(fresh));
    edited_ = field;
  }
  FlowStep& step = flow_.steps.back();
  if (step.action.has_type() && message["typed"].is_string()) {
    step.action.mutable_type()->mutable_text()->append(message["typed"].text());
    return;
  }
  *step.action.mutable_fill() = fill;
  if (!fill.secret()) return;

  const size_t position = std::ranges::find(secret_fields_, field) - secret_fields_.begin();
  if (position == secret_fields_.size()) secret_fields_.push_back(field);
  step.secret_variable = SecretVariables()[position];
}

// The page has no say in the names, or it could ask for any variable of whoever runs the flow.
std::vector<std::string> FlowBuilder::SecretVariables() const {
  std::vector<std::string> names;
  for (size_t number = 1; number <= secret_fields_.size(); ++number) {
    names.push_back(number == 1 ? "RETAKE_PASSWORD" : absl::StrCat("RETAKE_PASSWORD_", number));
  }
  return names;
}

bool FlowBuilder::Extend(const v1::Action& action, bool again) {
  v1::Action& last = flow_.steps.back().action;
  if (last.kind_case() != action.kind_case() || !edited_.empty()) return false;
  if (action.has_type()) {
    last.mutable_type()->mutable_text()->append(action.type().text());
  } else if (action.has_click() && again) {
    last.mutable_click()->set_count(std::max(last.click().count(), 1U) + 1);
  } else if (action.has_scroll_to() && NameSameElement(action.scroll_to().target(), last.scroll_to().target())) {
    last = action;
  } else if (action.has_wheel() && NameSameElement(action.wheel().target(), last.wheel().target())) {
    last.mutable_wheel()->set_delta_x(last.wheel().delta_x() + action.wheel().delta_x());
    last.mutable_wheel()->set_delta_y(last.wheel().delta_y() + action.wheel().delta_y());
  } else {
    return false;
  }
  return true;
}

}  // namespace retake
