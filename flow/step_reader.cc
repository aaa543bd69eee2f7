#include "flow/step_reader.h"

#include <algorithm>
#include <optional>

#include <absl/container/flat_hash_set.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include "flow/keys.h"
#include "flow/picture_rules.h"
#include "flow/secret_variables.h"
#include "flow/values.h"
#include "harness/actions/table.h"

namespace retake::yaml {
namespace {

std::vector<std::string> ActionNames() {
  std::vector<std::string> names;
  for (const Field* kind : ActionKinds()) names.push_back(kind->name());
  AddNames(kNamedClicks, names);
  names.insert(names.end(), std::begin(kNetworkSteps), std::end(kNetworkSteps));
  names.emplace_back("include");
  return names;
}

// Makes `action` the one of that name, and returns the message of its arguments. Null if there is no such action.
Message* ChooseAction(absl::string_view name, v1::Action& action) {
  const std::string folded = Fold(name);
  for (const Field* kind : ActionKinds()) {
    if (Fold(kind->name()) == folded) return v1::Action::GetReflection()->MutableMessage(&action, kind);
  }
  for (const NamedClick& click : kNamedClicks) {
    if (Fold(click.name) != folded) continue;
    action.mutable_click()->set_button(click.button);
    action.mutable_click()->set_count(click.count);
    return action.mutable_click();
  }
  return nullptr;
}

bool NamesAction(const Node& entry) {
  v1::Action scratch;
  return ChooseAction(entry.key, scratch) != nullptr;
}

bool IsNetworkStep(absl::string_view name) {
  return std::ranges::any_of(kNetworkSteps, [&](const char* key) { return Fold(name) == key; });
}

// Reads what follows an action's name into a step whose action has been chosen.
class ArgumentReader {
 public:
  ArgumentReader(FlowStep& step, Message& arguments, FieldReader& fields)
      : step_(step), action_(step.action), arguments_(arguments), type_(*arguments.GetDescriptor()), fields_(fields) {}

  // The value in `click: 450,300`.
  absl::Status ReadShortForm(const Node& value) {
    if (action_.has_screenshot() && Fold(value.text) == "fullpage") {
      action_.mutable_screenshot()->set_full_page(true);
    } else if (action_.has_press() && value.is_list()) {
      ASSIGN_OR_RETURN(const std::vector<std::string> keys, ReadTexts(value));
      action_.mutable_press()->set_key(absl::StrJoin(keys, "+"));
    } else if (const char* field = RowOf(action_).spelling.short_form) {
      return Set(field, value);
    } else if (type_.field_count() > 0) {
      return value.Expected(absl::StrCat("a map with ", absl::StrJoin(ArgumentKeys(), ", ")));
    } else if (!ReadBool(value).value_or(false)) {
      return value.Expected("no value");
    }
    return absl::OkStatus();
  }

  // `name` and `exact` are keys of a step and of a target. They are the target's in the map that has its role or text.
  absl::Status TakeTargetEntries(const Node& map, std::vector<const Node*>& entries) {
    if (type_.FindFieldByName("target") == nullptr) return absl::OkStatus();
    const auto has = [&](const char* key) { return std::ranges::count(entries, map.Find(key)) > 0; };
    const bool has_text = has("text") && (!action_.has_fill() || has("value") || has("env"));
    for (const char* key : {"name", "exact"}) {
      if (!has(key) || !(has("role") || (has_text && map.Find(key)->Is("exact")))) continue;
      RETURN_IF_ERROR(fields_.ReadTargetEntry(*map.Find(key), *Target()).status());
      std::erase(entries, map.Find(key));
    }
    return absl::OkStatus();
  }

  absl::Status ReadEntries(const std::vector<const Node*>& entries) {
    absl::flat_hash_set<std::string> keys;
    for (const Node* entry : entries) {
      if (!keys.insert(Fold(entry->key)).second) return entry->Error(absl::StrCat(entry->key, " is given twice"));
    }
    const bool has_value = keys.contains("value") || keys.contains("env");
    Node pair;
    for (const Node* entry : entries) {
      if (entry->Is("x") || entry->Is("y") || entry->Is("width") || entry->Is("height")) {
        if (pair.is_null()) pair = {.kind = Node::Kind::kMap, .file = entry->file, .line = entry->line};
        pair.children.push_back(*entry);
      } else if (action_.has_fill() && entry->Is("text") && has_value) {
        RETURN_IF_ERROR(fields_.ReadTargetEntry(*entry, *Target()).status());
      } else {
        RETURN_IF_ERROR(ReadEntry(*entry));
      }
    }
    return pair.is_null() ? absl::OkStatus() : ReadPair(pair);
  }

 private:
  absl::Status Set(const char* field, const Node& value) {
    return fields_.Read(value, *type_.FindFieldByName(field), arguments_);
  }

  v1::Target* Target() {
    const Field* field = type_.FindFieldByName("target");
    if (field == nullptr) return nullptr;
    return dynamic_cast<v1::Target*>(arguments_.GetReflection()->MutableMessage(&arguments_, field));
  }

  // {x, y} or {width, height}, written among the action's own keys.
  absl::Status ReadPair(const Node& pair) {
    if (action_.has_launch()) return ReadSetting(pair, *v1::Settings::descriptor()->FindFieldByName("viewport"));
    if (action_.has_resize() || action_.has_scroll_to()) return ReadShortForm(pair);
    if (type_.FindFieldByName("target") == nullptr) return Unknown(pair.children[0]);
    Node point = pair;
    point.key = "at";
    return fields_.ReadTargetEntry(point, *Target()).status();
  }

  absl::Status ReadSetting(const Node& entry, const Field& field) {
    v1::Settings& settings = *action_.mutable_launch()->mutable_settings();
    if (field.name() == "credentials") return ReadCredentials(entry, settings, step_.secret_variable);
    return fields_.Read(entry, field, settings);
  }

  // Whether the entry is one of kExpectOpposites, and if so reads it.
  absl::StatusOr<bool> ReadOpposite(const Node& entry) {
    for (const auto& [name, field] : kExpectOpposites) {
      if (!entry.Is(name)) continue;
      ASSIGN_OR_RETURN(const bool value, ReadBool(entry));
      arguments_.GetReflection()->SetBool(&arguments_, type_.FindFieldByName(field), !value);
      return true;
    }
    return false;
  }

  absl::Status ReadEntry(const Node& entry) {
    for (const auto& [key, field] : RowOf(action_).spelling.flow_keys) {
      if (entry.Is(key)) return Set(field, entry);
    }
    if (action_.has_expect()) {
      ASSIGN_OR_RETURN(const bool read, ReadOpposite(entry));
      if (read) return absl::OkStatus();
      if (entry.Is("text") && action_.expect().has_target() &&
          action_.expect().target().kind_case() != v1::Target::KIND_NOT_SET)
        return entry.Error("text names an element; to expect the text of one, write has_text");
    }
    if (action_.has_network() && entry.Is("mocks") && entry.is_list() && entry.children.empty())
      action_.mutable_network()->set_reset(true);
    if (const Field* field = FindField(type_, entry)) return fields_.Read(entry, *field, arguments_);
    if (const Field* field = FindField(*v1::Settings::descriptor(), entry); field != nullptr && action_.has_launch()) {
      return ReadSetting(entry, *field);
    }
    if (const Field* field = FindField(*v1::Action::descriptor(), entry); field && !field->containing_oneof()) {
      return fields_.Read(entry, *field, action_);
    }
    if (entry.Is("name")) {
      ASSIGN_OR_RETURN(step_.name, ReadText(entry));
      return absl::OkStatus();
    }
    if (entry.Is("env") && (action_.has_type() || action_.has_fill())) {
      ASSIGN_OR_RETURN(step_.secret_variable, ReadText(entry));
      return step_.secret_variable.empty() ? entry.Expected("a variable's name") : absl::OkStatus();
    }
    ASSIGN_OR_RETURN(bool known, ReadPictureRule(entry, step_.pictures));
    if (v1::Target* target = known ? nullptr : Target()) {
      ASSIGN_OR_RETURN(known, fields_.ReadTargetEntry(entry, *target));
    }
    return known ? absl::OkStatus() : Unknown(entry);
  }

  std::vector<std::string> ArgumentKeys() const {
    std::vector<std::string> keys = KeysOf(type_);
    if (action_.has_fill()) std::ranges::replace(keys, std::string("text"), "value");
    if (action_.has_fill() || action_.has_type()) keys.emplace_back("env");
    if (action_.has_expect()) AddNames(kExpectOpposites, keys);
    if (std::erase(keys, "target") > 0) keys.insert(keys.begin(), std::begin(kTargetKeys), std::end(kTargetKeys));
    if (std::erase(keys, "settings") > 0) {
      std::ranges::copy(KeysOf(*v1::Settings::descriptor()), std::back_inserter(keys));
    }
    return keys;
  }

  absl::Status Unknown(const Node& entry) const {
    if (NamesAction(entry) || IsNetworkStep(entry.key)) {
      return entry.Error(absl::StrCat(entry.key, " is a second action in one step; begin it with its own \"- \""));
    }
    std::vector<std::string> keys = ArgumentKeys();
    keys.insert(keys.end(), {"name", "settling", "dialogs", "timeout"});
    AddNames(kPictureKeys, keys);
    return entry.Unknown("key", entry.key, keys);
  }

  FlowStep& step_;
  v1::Action& action_;
  Message& arguments_;
  const google::protobuf::Descriptor& type_;
  FieldReader& fields_;
};

// The entry that names the step's action, or else the first that may have been meant to.
const Node& ActionEntry(const Node& map) {
  if (const Node* entry = map.Find("action")) return *entry;
  auto entry = std::ranges::find_if(map.children, NamesAction);
  if (entry == map.children.end()) entry = std::ranges::find_if(map.children, [](auto& e) { return !e.Is("name"); });
  return entry == map.children.end() ? map.children.front() : *entry;
}

// `offline: true` is short for `network: {offline: true}`, and so is `offline` alone.
std::optional<Node> AsNetworkStep(const Node& node) {
  Node step{.kind = Node::Kind::kMap, .file = node.file, .line = node.line};
  Node copy = step;
  Node& arguments = step.children.emplace_back(std::move(copy));
  arguments.key = "network";
  if (const std::string word = Fold(node.text); word == "offline" || word == "online") {
    Node& flag = arguments.children.emplace_back(node);
    flag.key = "offline";
    flag.text = word == "offline" ? "true" : "false";
    return step;
  }
  const auto is_short_form = [](const Node& entry) { return IsNetworkStep(entry.key); };
  if (!node.is_map() || node.Find("action") != nullptr || std::ranges::any_of(node.children, NamesAction) ||
      std::ranges::none_of(node.children, is_short_form)) {
    return std::nullopt;
  }
  arguments.children = node.children;
  return step;
}

}  // namespace

absl::StatusOr<FlowStep> ReadStep(const Node& node, FieldReader& fields) {
  if (const std::optional<Node> network = AsNetworkStep(node)) return ReadStep(*network, fields);
  if (!node.is_scalar() && node.children.empty()) return node.Expected("a step, such as \"click: 450,300\"");
  const Node& head = node.is_scalar() ? node : ActionEntry(node);
  const bool name_is_key = node.is_map() && !head.Is("action");
  const std::string& name = name_is_key ? head.key : head.text;

  FlowStep step{.line = node.line};
  Message* arguments = ChooseAction(name, step.action);
  if (arguments == nullptr) {
    const std::string word = name.substr(0, name.find_first_of(" :"));
    if (ChooseAction(word, step.action) == nullptr && !IsNetworkStep(word) && Fold(word) != "include")
      return head.Unknown("action", name, ActionNames());
    return head.Error(absl::StrCat("write a colon and a space after the action, as in \"", word, ": ...\""));
  }

  ArgumentReader reader(step, *arguments, fields);
  std::vector<const Node*> entries;
  for (const Node& entry : node.children) {
    // Agents send every argument of their tool, and leave empty those that the action does not use.
    const bool unused = !name_is_key && (entry.is_null() || (entry.is_scalar() && entry.text.empty()));
    if (&entry != &head && !unused) entries.push_back(&entry);
  }
  if (name_is_key && head.is_map()) {
    for (const Node& entry : head.children) entries.push_back(&entry);
  } else if (name_is_key && !head.is_null()) {
    RETURN_IF_ERROR(reader.ReadShortForm(head));
  }
  for (const Node* map : {&head, &node}) RETURN_IF_ERROR(reader.TakeTargetEntries(*map, entries));
  RETURN_IF_ERROR(reader.ReadEntries(entries));

  // An absent value would mean an empty one, and most often a # has turned it into a comment.
  const bool needs_value = RowOf(step.action).spelling.value == ActionSpelling::kRequired;
  if (needs_value && entries.empty() && (!name_is_key || head.is_null())) {
    return name_is_key ? head.Expected("a value") : head.Error(absl::StrCat(name, " needs a value"));
  }
  return step;
}

}  // namespace retake::yaml
