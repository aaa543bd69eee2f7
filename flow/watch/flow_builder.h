#pragma once

#include <string>
#include <vector>

#include "base/json.h"
#include "flow/flow.h"

namespace retake {

// Turns what a person does, an event at a time, into the few steps that they would have written.
// The last step may still grow, as when another key extends it.
class FlowBuilder {
 public:
  FlowBuilder(const std::string& url, const v1::Size& viewport);

  // Takes a message of js/report.js.
  void Observe(const Json& message);

  void Add(v1::Action action, std::string comment = "");

  // Puts the steps that move `distance` entries through the history in place of the step at `position`.
  void CorrectTraversal(size_t position, int64_t distance);

  // Notes how the dialog that the last step opened was answered.
  void AnswerDialog(bool accepted, const std::string& prompt_text);

  const Flow& flow() const { return flow_; }

  // The environment variables that stand for the secret fields' values.
  std::vector<std::string> SecretVariables() const;

  // Rises with every change to the flow.
  int revision() const { return revision_; }

 private:
  void FitViewport(const v1::Size& viewport);
  void AddFill(const v1::Fill& fill, const Json& message);

  // Whether `action` only carries on the last step, which is then brought up to date.
  bool Extend(const v1::Action& action, bool again);

  Flow flow_;
  int revision_ = 0;
  v1::Size viewport_;
  // The selector of the field that the last step edits, if it edits one.
  std::string edited_;
  // The selectors of the secret fields, in the order of their variables.
  std::vector<std::string> secret_fields_;
};

}  // namespace retake
