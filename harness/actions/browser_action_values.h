#pragma once

// The arguments of a browser_action call that are more than one number or one text.

#include <functional>
#include <string>

#include "base/json.h"
#include "retake/v1/action.pb.h"

namespace retake {

// Gives the text of an argument by its name, or "" if the call lacks it.
using ArgumentLookup = std::function<std::string(const char* name)>;

// The element that `ref`, `role` with `name`, `test_id` or `selector` names, narrowed by `within`, `nth` and `exact`.
// Without those, `name` or else `text` is a text that the page shows. The target has no kind if nothing names one.
// Only the arguments that it uses are looked up.
absl::StatusOr<v1::Target> ElementTargetFrom(const ArgumentLookup& argument);

// A target in one argument: a ref, a selector, or a JSON object with the keys above.
absl::StatusOr<v1::Target> ElementTargetFromText(absl::string_view text);

// Reads a JSON list of files, each with a `name`, its `content` or `base64`, and perhaps a `mime_type`.
absl::Status ReadFilesToUpload(absl::string_view json, v1::Upload& upload);

}  // namespace retake
