#pragma once

#include <optional>
#include <string>
#include <vector>

#include <absl/functional/function_ref.h>

#include "flow/flow.h"
#include "flow/import/fields.h"
#include "flow/import/picture.h"
#include "harness/actions/vocabulary.h"

namespace retake::import {

// A step of a run, or the place of one that could not be converted.
struct DraftStep {
  std::string place;
  // Has no action if it could not be converted.
  FlowStep step;
  // Why not, or how the step differs from the original.
  std::string problem;
  // What the agent saw after it.
  std::optional<Picture> picture;
};

inline bool HasAction(const DraftStep& drafted) { return drafted.step.action.kind_case() != v1::Action::KIND_NOT_SET; }

// A run as its file has it, not yet checked, and perhaps with no launch.
struct Draft {
  std::string format;
  // What the agent was asked to do, and what it said at the end.
  std::string task;
  std::string last_words;
  // For every launch. It has a viewport.
  v1::Settings settings;
  // As Flow::password_variable.
  std::string password_variable;
  // The text in the file that the settings were made from, if there is one.
  std::string source_options;
  bool viewport_is_guess = true;
  // The page on which the agent found itself, and how that looked.
  std::string start_url;
  std::optional<Picture> first_picture;
  std::vector<DraftStep> steps;
  // The other tools that the agent called.
  std::vector<std::string> other_tools;
};

// What every format's reader tells its steps to, in order.
class RunBuilder {
 public:
  // A `viewport` wins over any that the file gives for its start.
  explicit RunBuilder(const std::optional<v1::Size>& viewport);

  Draft& draft() { return draft_; }
  Draft Finish() &&;

  // Sets the viewport at the start. The first call wins, and any call wins over a guess.
  void SetViewport(const v1::Size& size);
  void GuessViewport(uint32_t width, uint32_t height);
  // The viewport after the steps so far.
  const v1::Size& viewport() const { return viewport_; }

  // Converts one step of the file: `convert` reads its arguments and calls the functions below. If a read fails,
  // what it added is taken back, and the step is named as left out.
  void Convert(absl::string_view place, absl::string_view name, const Json& arguments,
               absl::FunctionRef<void(Fields&)> convert);

  // Adds a step, with the keys that are held. One that lacks a point happens where the pointer is.
  void Add(v1::Action action);
  // Adds a launch if no browser is open, and otherwise a navigation.
  void Open(absl::string_view url);
  // Sets the viewport if the run has not begun, and otherwise adds a resize.
  void ChangeViewport(const v1::Size& size);
  // Retake holds no key between steps, so a modifier joins what happens while it is down.
  void KeyDown(absl::string_view key);
  void KeyUp(absl::string_view key);

  // Tabs go by the file's own ids. The first id that is used is that of the launch's tab.
  // Makes a tab the current one, with a step if it is not. An unknown one is taken to have just been opened by the
  // page.
  void UseTab(absl::string_view id);
  // Opens an empty tab, unless there is none yet.
  void OpenTab(absl::string_view id);
  void CloseTab(absl::string_view id);
  // Says that a tab has closed by itself.
  void ForgetTab(absl::string_view id);
  // In the order of their opening.
  const std::vector<std::string>& tabs() const { return tabs_; }

  // Says how the latest step differs from the original.
  void NoteDifference(absl::string_view problem);

  // Words for the comment of the next step.
  void Say(absl::string_view words);
  // Names a step that is left out.
  void Omit(absl::string_view place, absl::string_view reason);
  // What the agent saw after the steps so far, and where it was.
  void Saw(std::optional<Picture> picture, absl::string_view url = "");

  // The latest step that has an action, or null.
  DraftStep* last();
  const v1::Target& pointer() const { return pointer_; }

 private:
  void Follow(v1::Action& action);

  Draft draft_;
  const bool viewport_is_fixed_;
  v1::Size viewport_;
  std::string place_;
  std::string words_;
  v1::Target pointer_;
  std::vector<std::string> held_keys_;
  bool held_keys_used_ = false;
  std::vector<std::string> tabs_;
  // Nothing while it is unknown, as after a tab has closed.
  std::optional<std::string> current_tab_;
  bool is_open_ = false;
  // Something has been done that could change the page.
  bool has_acted_ = false;
};

// Whether the action only lets time pass or takes a picture.
bool OnlyLooks(const v1::Action& action);

// A click, a hover, a drag or a turn of the wheel, with these keys held meanwhile.
v1::Action Holding(v1::Action action, const std::vector<std::string>& keys);

// A step that runs a script in the page, or calls a function with the element of `target`.
v1::Action Evaluation(absl::string_view script, const v1::Target& target = {});
// The same for a step that lasts until the expression `condition` is true.
v1::Action AwaitCondition(absl::string_view condition);
v1::Action ScrollIntoView(const v1::Target& target);

// With an empty name, any will do.
v1::Target ByRoleAndName(absl::string_view role, absl::string_view name);

// Reasons that several formats give.
inline constexpr char kUnknownAction[] = "Retake has no such action";
inline constexpr char kOnlyReads[] = "it does not change the page";

}  // namespace retake::import
