#include "flow/import/run_builder.h"

#include <algorithm>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include "base/text.h"
#include "harness/actions/validate.h"
#include "harness/actions/vocabulary.h"

namespace retake::import {
namespace {

// Null for an action that holds no keys.
google::protobuf::RepeatedPtrField<std::string>* ModifiersOf(v1::Action& action) {
  if (action.has_click()) return action.mutable_click()->mutable_modifiers();
  if (action.has_hover()) return action.mutable_hover()->mutable_modifiers();
  if (action.has_drag()) return action.mutable_drag()->mutable_modifiers();
  return action.has_wheel() ? action.mutable_wheel()->mutable_modifiers() : nullptr;
}

// "Shift" for "ShiftLeft" and "shift". Empty for a key that is not a modifier.
std::string ModifierName(absl::string_view key) {
  const std::string name = absl::AsciiStrToLower(key);
  if (absl::StartsWith(name, "shift")) return "Shift";
  if (absl::StartsWith(name, "control") || name == "ctrl") return "Control";
  if (absl::StartsWith(name, "alt") && name != "altgraph") return "Alt";
  if (absl::StartsWith(name, "meta") || name == "cmd" || name == "command") return "Meta";
  return "";
}

}  // namespace

bool OnlyLooks(const v1::Action& action) { return action.has_wait() || action.has_screenshot(); }

v1::Action Holding(v1::Action action, const std::vector<std::string>& keys) {
  if (auto* modifiers = ModifiersOf(action)) modifiers->Add(keys.begin(), keys.end());
  return action;
}

v1::Action Evaluation(absl::string_view script, const v1::Target& target) {
  v1::Action action;
  action.mutable_evaluate()->set_script(std::string(script));
  if (target.kind_case() != v1::Target::KIND_NOT_SET) *action.mutable_evaluate()->mutable_target() = target;
  return action;
}

v1::Action AwaitCondition(absl::string_view condition) {
  return Evaluation(absl::StrCat("async () => { while (!await (", condition,
                                 absl::StrContains(condition, "//") ? "\n" : "",
                                 ")) await new Promise(requestAnimationFrame) }"));
}

v1::Action ScrollIntoView(const v1::Target& target) {
  return Evaluation("(element) => element.scrollIntoViewIfNeeded()", target);
}

v1::Target ByRoleAndName(absl::string_view role, absl::string_view name) {
  v1::Target target;
  target.set_role(std::string(role));
  target.set_name(std::string(name));
  return target;
}

RunBuilder::RunBuilder(const std::optional<v1::Size>& viewport) : viewport_is_fixed_(viewport.has_value()) {
  GuessViewport(kDefaultViewportWidth, kDefaultViewportHeight);
  if (viewport) SetViewport(*viewport);
}

Draft RunBuilder::Finish() && {
  if (draft_.last_words.empty()) draft_.last_words = std::move(words_);
  return std::move(draft_);
}

void RunBuilder::SetViewport(const v1::Size& size) {
  if (!draft_.viewport_is_guess) return;
  *draft_.settings.mutable_viewport() = viewport_ = size;
  draft_.viewport_is_guess = false;
}

void RunBuilder::GuessViewport(uint32_t width, uint32_t height) {
  if (!draft_.viewport_is_guess) return;
  viewport_.set_width(width);
  viewport_.set_height(height);
  *draft_.settings.mutable_viewport() = viewport_;
}

void RunBuilder::ChangeViewport(const v1::Size& size) {
  if (last() != nullptr) {
    if (size.width() != viewport_.width() || size.height() != viewport_.height()) Add(make::Resize(size));
  } else if (!viewport_is_fixed_) {
    draft_.viewport_is_guess = true;
    SetViewport(size);
  }
}

void RunBuilder::Convert(absl::string_view place, absl::string_view name, const Json& arguments,
                         absl::FunctionRef<void(Fields&)> convert) {
  place_ = std::string(place);
  const size_t count = draft_.steps.size();
  auto before = std::tuple(words_, pointer_, viewport_, is_open_, has_acted_, tabs_, current_tab_);
  Fields fields(arguments);
  convert(fields);
  if (fields.status().ok()) return;
  draft_.steps.resize(count);
  std::tie(words_, pointer_, viewport_, is_open_, has_acted_, tabs_, current_tab_) = std::move(before);
  Omit(place, absl::StrCat(Shorten(name, 60), name.empty() ? "" : ": ", fields.status().message()));
}

void RunBuilder::Follow(v1::Action& action) {
  if (action.has_launch()) {
    if (viewport_is_fixed_) action.mutable_launch()->clear_settings();
    const v1::Settings& own = action.launch().settings();
    viewport_ = (own.has_viewport() ? own : draft_.settings).viewport();
    pointer_.Clear();
  }
  if (action.has_close()) tabs_.clear();
  if (action.has_resize()) viewport_ = action.resize().viewport();
  if (action.has_click() && !action.click().has_target() && pointer_.has_point()) {
    *action.mutable_click()->mutable_target() = pointer_;
  }
  for (const v1::Target* target :
       {&action.click().target(), &action.hover().target(), &action.drag().to(), &action.wheel().target(),
        &action.mouse_down().target(), &action.mouse_up().target()}) {
    if (target->has_point()) pointer_ = *target;
  }
  is_open_ = !action.has_close() && (is_open_ || !OnlyLooks(action));
  has_acted_ = has_acted_ || !OnlyLooks(action);
}

void RunBuilder::Add(v1::Action action) {
  Follow(action);
  std::string problem;
  if (!held_keys_.empty()) {
    const std::string held = absl::StrJoin(held_keys_, "+");
    auto* modifiers = ModifiersOf(action);
    if (modifiers != nullptr) modifiers->Add(held_keys_.begin(), held_keys_.end());
    if (action.has_press()) action.mutable_press()->set_key(absl::StrCat(held, "+", action.press().key()));
    if (action.has_mouse_down() || action.has_mouse_up() || action.has_type()) problem = "does not hold " + held;
    held_keys_used_ = held_keys_used_ || modifiers != nullptr || action.has_press();
  }
  draft_.steps.push_back({place_, {.action = std::move(action), .comment = std::exchange(words_, "")}, problem});
}

void RunBuilder::UseTab(absl::string_view id) {
  const auto tab = std::ranges::find(tabs_, id);
  if (tab == tabs_.end()) {
    tabs_.emplace_back(id);
  } else if (current_tab_ != id && tabs_.size() > 1) {
    v1::Action action;
    action.mutable_tab()->set_number(tab - tabs_.begin() + 1);
    Add(action);
  }
  current_tab_ = std::string(id);
}

void RunBuilder::OpenTab(absl::string_view id) {
  if (!is_open_) tabs_.clear();
  if (is_open_) Add(Evaluation("void open('about:blank', '_blank', 'noopener')"));
  if (is_open_ && tabs_.empty()) tabs_.emplace_back();
  UseTab(id);
}

void RunBuilder::CloseTab(absl::string_view id) {
  const auto tab = std::ranges::find(tabs_, id);
  if (tab == tabs_.end()) return;
  if (tabs_.size() == 1) return is_open_ ? Add(make::Close()) : tabs_.clear();
  v1::Action action;
  action.mutable_tab()->set_number(tab - tabs_.begin() + 1);
  action.mutable_tab()->set_close(true);
  Add(action);
  ForgetTab(id);
}

void RunBuilder::ForgetTab(absl::string_view id) {
  if (std::erase(tabs_, id) > 0 && current_tab_ == id) current_tab_.reset();
}

void RunBuilder::NoteDifference(absl::string_view problem) {
  if (DraftStep* step = last()) absl::StrAppend(&step->problem, step->problem.empty() ? "" : "; ", problem);
}

void RunBuilder::Open(absl::string_view url) { Add(is_open_ ? make::Navigate(url) : make::Launch(url)); }

void RunBuilder::KeyDown(absl::string_view key) {
  const std::string modifier = ModifierName(key);
  if (modifier.empty()) {
    Add(make::Press(key == " " ? "Space" : key));
  } else if (std::ranges::count(held_keys_, modifier) == 0) {
    held_keys_.push_back(modifier);
    held_keys_used_ = false;
  }
}

void RunBuilder::KeyUp(absl::string_view key) {
  const std::string modifier = ModifierName(key);
  if (std::erase(held_keys_, modifier) > 0 && !std::exchange(held_keys_used_, true)) Add(make::Press(modifier));
}

void RunBuilder::Say(absl::string_view words) {
  words = absl::StripAsciiWhitespace(words);
  if (!words.empty()) absl::StrAppend(&words_, words_.empty() ? "" : "\n", words);
}

void RunBuilder::Omit(absl::string_view place, absl::string_view reason) {
  draft_.steps.push_back({std::string(place), {.comment = std::exchange(words_, "")}, std::string(reason)});
}

void RunBuilder::Saw(std::optional<Picture> picture, absl::string_view url) {
  if (!has_acted_ && !url.empty() && url != "about:blank") draft_.start_url = std::string(url);
  if (!picture) return;
  DraftStep* step = last();
  (step == nullptr ? draft_.first_picture : step->picture) = std::move(picture);
}

DraftStep* RunBuilder::last() {
  const auto found = std::find_if(draft_.steps.rbegin(), draft_.steps.rend(), HasAction);
  return found == draft_.steps.rend() ? nullptr : &*found;
}

}  // namespace retake::import
