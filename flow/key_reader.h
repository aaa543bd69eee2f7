#pragma once

#include <string>
#include <vector>

#include "flow/fields.h"
#include "flow/flow.h"

namespace retake::yaml {

// Reads the top-level keys of a flow and of its files of defaults, nearest first. It passes over `steps`, `vars` and
// the keys that choose stories.
absl::Status ReadFlowKeys(const std::vector<const Node*>& files, FieldReader& fields, Flow& flow);

// The tags in a text such as "smoke, @Slow": in lower case, and without the @ that Playwright's have.
std::vector<std::string> SplitTags(absl::string_view text);

}  // namespace retake::yaml
