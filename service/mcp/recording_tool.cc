#include "service/mcp/recording_tool.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>

#include "service/mcp/operations.h"

namespace retake::mcp {
namespace {

struct Operation {
  const char* name;
  // Those that it takes, with a "?" after each that it can do without. All take `recording` and `secret_names`.
  const char* arguments;
  const char* help;
  absl::StatusOr<JsonObject> (*run)(const OperationCall& call);
};

constexpr Operation kOperations[] = {
    {"list", "", "the newest recordings", ListRecordings},
    {"inspect", "step?", "its steps and likely trouble, or one step with its requests", InspectRecording},
    {"evaluate", "text, step?", "run a script in the page as it stood after the step, offline", EvaluateInRecording},
    {"outline", "step?, text?, selector?", "that page's outline; text searches it", OutlineRecording},
    {"request", "number?, text?", "its headers and bodies; or list those whose URL has text", ShowRequest},
    {"download", "text?", "the content of the downloaded file of this name", FetchDownload},
    {"take_over", "step?, live?, offline?", "restore the page after the step, for browser_action", TakeOverRecording},
    {"minimize", "text?, live?", "record the fewest steps that log text, or the first page error", MinimizeRecording},
    {"shake", "faults?", "find race bugs, by replaying with late answers", FindRaces},
    {"save_flow", "flow", "keep its steps as a test", SaveFlow},
    {"check", "flow, approve?", "run that test against the site; approve keeps what it saw as right", CheckFlow},
};

struct OperationArgument {
  const char* name;
  const char* type;
  const char* help = "";
};

constexpr OperationArgument kOperationArguments[] = {
    {"recording", "string", "Default: the latest"},
    {"step", "integer", "Default: the last"},
    {"text", "string"},
    {"selector", "string", "CSS or a ref"},
    {"number", "integer"},
    {"live", "boolean", "Repeats the steps against the servers, as a login needs"},
    {"offline", "boolean", "Never leaves the recorded responses"},
    {"flow", "string", "A name such as checkout"},
    {"approve", "boolean"},
    {"faults", "boolean", "Also fails each API request"},
    {"secret_names", "array", "The run's secrets, in order"},
};

JsonObject OperationProperties() {
  JsonArray names;
  std::vector<std::string> lines;
  for (const Operation& operation : kOperations) {
    names.emplace_back(operation.name);
    lines.push_back(absl::StrCat(operation.name, "(", operation.arguments, "): ", operation.help));
  }
  JsonObject properties{
      {"operation", JsonObject{{"type", "string"}, {"description", absl::StrJoin(lines, "\n")}, {"enum", names}}}};
  for (const auto& [name, type, help] : kOperationArguments) properties[name] = Property(type, help);
  properties["secret_names"].as_object()["items"] = Property("string");
  return properties;
}

bool HasType(const Json& given, absl::string_view type) {
  const boost::json::value& value = given.value();
  if (type != "integer")
    return type == "string" ? value.is_string() : type == "array" ? value.is_array() : value.is_bool();
  return value.is_number() && given.number() >= 0 && given.number() <= UINT32_MAX &&
         given.number() == std::floor(given.number());
}

absl::Status CheckArgumentsOf(const Operation& operation, const Json& arguments) {
  const std::vector<absl::string_view> taken = absl::StrSplit(operation.arguments, ", ", absl::SkipEmpty());
  for (const auto& [name, type, help] : kOperationArguments) {
    const bool is_needed = std::ranges::count(taken, name) > 0;
    const bool is_common = name == absl::string_view("recording") || name == absl::string_view("secret_names");
    if (IsBlank(arguments[name])) {
      if (is_needed) return absl::InvalidArgumentError(absl::StrCat(operation.name, " needs ", name));
    } else if (!is_needed && !is_common && std::ranges::count(taken, absl::StrCat(name, "?")) == 0) {
      return absl::InvalidArgumentError(absl::StrCat(operation.name, " has no use for the argument ", name));
    } else if (!HasType(arguments[name], type)) {
      return absl::InvalidArgumentError(absl::StrCat(name, " must be of the type ", type));
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<JsonObject> RunOperation(const OperationCall& call) {
  RETURN_IF_ERROR(CheckKnownArguments(call.arguments, OperationProperties()));
  const absl::string_view name = call.arguments["operation"].view();
  const auto* operation = std::ranges::find(kOperations, name, &Operation::name);
  if (operation == std::end(kOperations)) {
    const auto add_name = [](std::string* out, const Operation& one) { out->append(one.name); };
    return absl::InvalidArgumentError("operation must be one of " + absl::StrJoin(kOperations, ", ", add_name));
  }
  RETURN_IF_ERROR(CheckArgumentsOf(*operation, call.arguments));
  return operation->run(call);
}

}  // namespace

JsonObject RecordingToolDefinition(const ToolOptions& options) {
  JsonObject properties = OperationProperties();
  if (options.secrets.empty()) properties.erase("secret_names");
  return {{"name", kRecordingTool},
          {"description", "Every browser session is recorded. Question one, the open one too, or make a test of it."},
          {"inputSchema",
           JsonObject{{"type", "object"}, {"properties", properties}, {"required", JsonArray{"operation"}}}}};
}

JsonObject CallRecordingTool(Registry& registry, BrowserTool& browser, const ToolOptions& options,
                             const Json& arguments, const CallerGone& gone) {
  absl::StatusOr<JsonObject> answer = RunOperation({registry, browser, options, arguments, gone});
  return answer.ok() ? *std::move(answer) : ToolError(answer.status());
}

}  // namespace retake::mcp
