#include "service/mcp/operations.h"

#include <absl/strings/str_cat.h>

#include "base/text.h"

namespace retake::mcp {

absl::StatusOr<std::string> OperationCall::RecordingName() const {
  if (!IsBlank(arguments["recording"])) return arguments["recording"].text();
  if (!browser.session_id().empty()) return browser.session_id();
  ASSIGN_OR_RETURN(const std::vector<std::string> names, registry.folder().List());
  if (names.empty()) return absl::NotFoundError("there is no recording yet");
  return names.front();
}

absl::StatusOr<std::shared_ptr<const Recording>> OperationCall::OpenRecording() const {
  ASSIGN_OR_RETURN(const std::string name, RecordingName());
  return registry.folder().Open(name);
}

absl::StatusOr<std::vector<std::string>> OperationCall::Secrets() const {
  std::vector<std::string> values;
  for (const Json& name : arguments["secret_names"].items()) {
    ASSIGN_OR_RETURN(values.emplace_back(), SecretNamed(options, name.text()));
  }
  return values;
}

JsonObject TextAnswer(absl::string_view text, const std::vector<std::string>& warnings) {
  constexpr size_t kMaxAnswer = 70'000;
  std::string whole = Shorten(text, kMaxAnswer);
  for (const std::string& warning : warnings)
    absl::StrAppend(&whole, whole.empty() || whole.ends_with('\n') ? "" : "\n", "[Warning] ", warning, "\n");
  return ToolResult(JsonArray(1, TextContent(whole)));
}

}  // namespace retake::mcp
