#include "service/mcp/tool.h"

#include <utility>

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include "base/text.h"

namespace retake::mcp {

absl::StatusOr<std::string> SecretNamed(const ToolOptions& options, const std::string& name) {
  if (const auto found = options.secrets.find(name); found != options.secrets.end()) return found->second;
  if (options.secrets.empty()) return absl::InvalidArgumentError("this server was given no secrets");
  const auto add_name = [](std::string* out, const auto& secret) { out->append(secret.first); };
  return absl::InvalidArgumentError("a secret's name must be one of " + absl::StrJoin(options.secrets, ", ", add_name));
}

JsonObject Property(const char* type, absl::string_view description) {
  JsonObject property{{"type", type}};
  if (!description.empty()) property["description"] = std::string(description);
  return property;
}

absl::Status CheckKnownArguments(const Json& arguments, const JsonObject& properties) {
  if (arguments.exists() && !arguments.value().is_object())
    return absl::InvalidArgumentError("a call's arguments are a JSON object");
  for (const auto& [name, value] : arguments.members()) {
    if (properties.contains(name)) continue;
    const auto add_name = [](std::string* out, const auto& known) { out->append(known.key_c_str()); };
    return absl::InvalidArgumentError(absl::StrCat("unknown argument \"", Shorten(name, 60), "\": the tool takes ",
                                                   absl::StrJoin(properties, ", ", add_name)));
  }
  return absl::OkStatus();
}

bool IsBlank(const Json& value) {
  if (!value.exists()) return true;
  return value.view().empty() && !value.boolean() && value.number() == 0 && value.items().empty() &&
         value.members().empty();
}

JsonObject TextContent(absl::string_view text) { return {{"type", "text"}, {"text", ValidUtf8(text)}}; }

JsonObject ToolResult(JsonArray content, bool is_error) {
  return {{"content", std::move(content)}, {"isError", is_error}};
}

JsonObject ToolError(const absl::Status& status) {
  return ToolResult(JsonArray(1, TextContent(absl::StrCat("[Error] ", status.message()))), /*is_error=*/true);
}

}  // namespace retake::mcp
