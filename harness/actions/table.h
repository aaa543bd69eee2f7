#pragma once

// The one description of each action. What its message says by its shape is in recorder/action_fields.h.

#include <functional>
#include <string>
#include <vector>

#include "base/status.h"
#include "recorder/action_fields.h"
#include "retake/v1/step.pb.h"

namespace retake {

struct Driver;

// How an action is written. A field is named as in its message.
struct ActionSpelling {
  struct Alias {
    const char* word;
    const char* field;
  };
  enum Value { kOptional, kRequired };

  // In a flow: the field that `action: VALUE` sets, or null if the action takes a map or nothing.
  const char* short_form = nullptr;
  // Whether a flow must give the action something, since an absent value would be taken for an empty one.
  Value value = kOptional;
  // In a flow: other keys for its fields.
  std::vector<Alias> flow_keys;
  // In a browser_action call: its arguments, and how many of them, from the first, it needs. The word for a target is
  // "selector", or "coordinate" if it may be a point too; either takes a ref, a role and so on. Without `help`, the
  // action is not offered to a model.
  std::vector<Alias> tool_arguments;
  size_t needed_arguments = 0;
  const char* help = nullptr;
};

struct ActionRow {
  // See perform.h.
  std::function<absl::Status(Driver& driver, const v1::Action& action, v1::Step& step)> perform;
  // Whether the arguments are well formed for a page of this size, apart from their targets and waits.
  std::function<absl::Status(const v1::Action& action, const v1::Size& viewport)> check;
  // What follows the action's name in Describe.
  std::function<std::string(const v1::Action& action)> words;
  ActionSpelling spelling;
};

// The action must have a kind.
const ActionRow& RowOf(const v1::Action& action);
// `kind` is one of ActionKinds().
const ActionRow& RowOf(const google::protobuf::FieldDescriptor& kind);

// One short line, such as `click #buy` or `type "hello"`.
std::string Describe(const v1::Action& action);

}  // namespace retake
