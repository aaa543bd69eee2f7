#pragma once

// Takes a browser_action call apart, whether it is a tag or JSON.

#include <cstddef>
#include <vector>

#include "base/json.h"
#include "harness/actions/browser_action.h"

namespace retake {

struct BrowserActionTag {
  // Where the tag lies in the text.
  size_t begin = 0;
  size_t end = 0;
  // An error if the tag was cut short.
  absl::StatusOr<BrowserActionArguments> arguments;
};

// The calls in a model's output, which is not XML: entities stay as they are, and "<" and "&" may occur anywhere.
// A bare <browser_action> in prose is a mention, not a call.
std::vector<BrowserActionTag> FindBrowserActionTags(absl::string_view text);

// Takes the arguments alone, or a tool call that holds them.
absl::StatusOr<BrowserActionArguments> ArgumentsFromJson(const Json& call);

}  // namespace retake
