#pragma once

// What the tools share: their options, and the parts of their schemas and answers.

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "base/json.h"
#include "retake/v1/browser_service.pb.h"

namespace retake::mcp {

struct ToolOptions {
  // For every launch.
  v1::Settings settings;
  v1::PictureOptions picture;
  // Whether a reply has a picture where the call does not say.
  bool screenshots = true;
  // By name, the secrets that the model may type.
  std::map<std::string, std::string> secrets;
  // The folders whose files the model may upload.
  std::vector<std::filesystem::path> upload_folders;
  // Where the model's flows and their goldens are kept.
  std::filesystem::path flow_folder;
};

// The value of one of the options' secrets. The error lists their names.
absl::StatusOr<std::string> SecretNamed(const ToolOptions& options, const std::string& name);

// The schema of an argument. `description` may be empty.
JsonObject Property(const char* type, absl::string_view description = "");

// INVALID_ARGUMENT unless `arguments` is an object whose keys are all among `properties`.
absl::Status CheckKnownArguments(const Json& arguments, const JsonObject& properties);

// Whether an argument is absent, or has the value that a model sends for one that it does not mean.
bool IsBlank(const Json& value);

JsonObject TextContent(absl::string_view text);

// The answer to tools/call. A refusal is an answer too, so that the model can mend its call.
JsonObject ToolResult(JsonArray content, bool is_error = false);
JsonObject ToolError(const absl::Status& status);

}  // namespace retake::mcp
