#pragma once

#include <filesystem>
#include <vector>

#include "base/json.h"

namespace retake::mcp {

// The `files` of a call, with the content in place of each path. A path is absolute, or relative to one of `folders`,
// and neither ".." nor a link may lead out of them: PERMISSION_DENIED.
absl::StatusOr<JsonArray> LoadUploadPaths(const Json& files, const std::vector<std::filesystem::path>& folders);

}  // namespace retake::mcp
