#include "service/mcp/browser_schema.h"

#include <algorithm>
#include <utility>

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <absl/strings/substitute.h>

#include "harness/actions/browser_action.h"
#include "harness/actions/table.h"
#include "harness/actions/validate.h"
#include "service/sessions/conversation.h"

namespace retake::mcp {
namespace {

using Field = google::protobuf::FieldDescriptor;

constexpr char kDescription[] =
    R"(Use a web browser, one action at a time. A reply has the URL, the new console logs, $2and an outline of what is in view: whole after a navigation, else its changes. The page has settled by then, so you need not wait.
- Start with launch, and end with close. Use navigate for another URL, and reload after you change the page's code.
- A TARGET is a ref from an outline; or role and name; or test_id; or selector. It is scrolled to and waited for.
- A click, a hover or a drag also takes a coordinate in the $0x$1 viewport. Aim at an element's centre.
- A confirm or prompt is dismissed and shown to you. To accept it, repeat the action with dialog: accept.
- [Page Error] and [error] lines are the page's faults, and [Error] means the action failed.)";

// What a model cannot tell from an argument's name and type.
absl::string_view HelpForArgument(absl::string_view word) {
  constexpr std::pair<absl::string_view, absl::string_view> kHelp[] = {
      {"coordinate", "x,y such as 450,300"},
      {"selector", "CSS or XPath"},
      {"to", "A ref, a selector or x,y"},
      {"size", "Such as 1280x720"},
      {"button", "left, middle or right"},
      {"modifiers", "Keys to hold, such as Control+Shift"},
      {"secret", "Keeps the text out of the recording, as a password field does"}};
  const auto* found = std::ranges::find(kHelp, word, &std::pair<absl::string_view, absl::string_view>::first);
  return found == std::end(kHelp) ? "" : found->second;
}

const char* SchemaType(const Field& field) {
  if (field.type() == Field::TYPE_BOOL) return "boolean";
  return field.type() == Field::TYPE_UINT32 ? "integer" : field.type() == Field::TYPE_DOUBLE ? "number" : "string";
}

// The schema of `action`, and of every argument that some action's row names.
JsonObject ActionProperties() {
  JsonObject properties{{"action", nullptr}};
  JsonArray names;
  std::vector<std::string> lines;
  for (const Field* kind : ToolActions()) {
    const ActionSpelling& spelling = RowOf(*kind).spelling;
    std::vector<std::string> words;
    for (const auto& [given, name] : spelling.tool_arguments) {
      const absl::string_view word = given;
      const Field& field = *kind->message_type()->FindFieldByName(name);
      const bool is_target = field.message_type() == v1::Target::descriptor() && word != "to";
      words.push_back(absl::StrCat(is_target ? "TARGET" : word, words.size() < spelling.needed_arguments ? "" : "?"));
      properties[given] = Property(word == "text" ? "string" : SchemaType(field), HelpForArgument(word));
    }
    names.emplace_back(kind->name());
    lines.push_back(absl::StrCat(kind->name(), "(", absl::StrJoin(words, ", "), "): ", spelling.help));
  }
  properties["action"] =
      JsonObject{{"type", "string"}, {"description", absl::StrJoin(lines, "\n")}, {"enum", std::move(names)}};
  return properties;
}

}  // namespace

JsonObject BrowserToolDefinition(const ToolOptions& options) {
  JsonObject properties = ActionProperties();
  properties["ref"] = Property("string", "Such as e5");
  properties["role"] = Property("string");
  properties["name"] = Property("string", "The accessible name or its words; without role, a visible text");
  properties["test_id"] = Property("string");
  properties["within"] = Property("object", "A TARGET to look inside, such as {role: row, name: Ada}");
  properties["nth"] = Property("integer", "Which match, from 1");
  properties["exact"] = Property("boolean", "The name must match whole");
  properties["force"] = Property("boolean", "Acts though the TARGET is covered or disabled");
  properties["files"] = Property("array", absl::StrCat("Each is {name, content} or {name, base64}",
                                                       options.upload_folders.empty() ? "" : " or {path}"));
  properties["files"].as_object()["items"] = Property("object");
  properties["dialog"] = JsonObject{{"type", "string"}, {"enum", JsonArray{"accept", "dismiss", "accept_any"}}};
  properties["prompt_text"] = Property("string");
  properties["screenshot"] = Property("boolean", "Whether this reply has a picture");
  if (!options.secrets.empty()) {
    JsonObject name = Property("string", "For type or fill, in place of text: a secret that you cannot see");
    JsonArray& names = name["enum"].emplace_array();
    for (const auto& [known, value] : options.secrets) names.emplace_back(known);
    properties["secret_name"] = std::move(name);
  }
  const v1::Size viewport = ViewportOf(options.settings);
  return {
      {"name", kBrowserTool},
      {"description",
       absl::Substitute(kDescription, viewport.width(), viewport.height(), options.screenshots ? "a screenshot " : "")},
      {"inputSchema", JsonObject{{"type", "object"}, {"properties", properties}, {"required", JsonArray{"action"}}}}};
}

}  // namespace retake::mcp
