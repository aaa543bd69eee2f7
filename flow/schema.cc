#include "flow/schema.h"

#include <set>
#include <utility>
#include <vector>

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include "base/json.h"
#include "flow/fields.h"
#include "flow/keys.h"
#include "harness/actions/devices.h"
#include "harness/actions/table.h"
#include "harness/page/permissions.h"

namespace retake {
namespace {

using google::protobuf::Descriptor;
using yaml::Field;

// The values that values.h and fields.h read in a way of their own. A name in capitals is that of a message.
constexpr char kShapes[] = R"json({
  "any": {},
  "variable": {"type": "string", "pattern": "\\$\\{\\{"},
  "text": {"type": ["string", "number", "boolean"]},
  "texts": {"type": ["string", "number", "array"], "items": {"$ref": "#/definitions/text"}},
  "flag": {"anyOf": [{"type": "boolean"}, {"type": "string", "pattern": "^(yes|no|on|off)$|\\$\\{\\{"}]},
  "number": {"type": ["number", "string"], "pattern": "^[-+.0-9]+ ?(px)?$|\\$\\{\\{"},
  "duration": {"type": "string", "pattern": "[0-9] ?[a-zA-Z]|\\$\\{\\{", "examples": ["500ms", "2s"]},
  "map": {"type": ["object", "string"], "pattern": "\\$\\{\\{"},
  "sizes": {"type": ["array", "string"], "items": {"$ref": "#/definitions/Size"}},
  "masks": {"type": ["array", "string", "object"]},
  "code": {"type": ["string", "array", "object"]},
  "compare": {"anyOf": [{"$ref": "#/definitions/flag"}, {"enum": ["picture", "outline"]},
                        {"type": "array", "items": {"enum": ["picture", "outline"]}}]},
  "serve": {"type": ["string", "object"], "required": ["folder"], "additionalProperties": false,
            "properties": {"folder": {"type": "string"}, "fallback": {"type": "string", "examples": ["index.html"]}}},
  "run": {"type": ["string", "object"], "required": ["command"], "additionalProperties": false,
          "properties": {"command": {"type": "string"}, "folder": {"type": "string"}}},
  "steps": {"type": "array", "items": {"$ref": "#/definitions/step"}},
  "Point": {"type": ["string", "array", "object"], "examples": ["450,300"]},
  "Size": {"type": ["string", "array", "object"], "examples": ["1024x720", "390x720"]},
  "Geolocation": {"type": ["string", "array", "object"], "examples": ["52.52, 13.40"]},
  "Timestamp": {"type": "string", "examples": ["2025-03-14T09:30:00Z", "now"]},
  "StorageState": {"type": ["string", "object"]},
  "UploadFile": {"type": ["string", "object"]},
  "HttpHeader": {"type": "object"},
  "Attribute": {"type": "object"},
  "HttpCredentials": {"type": "object", "additionalProperties": false,
                      "properties": {"user": {}, "username": {}, "env": {}, "password": {}}}
})json";

JsonObject Ref(absl::string_view shape) { return {{"$ref", absl::StrCat("#/definitions/", shape)}}; }

JsonObject Either(const std::vector<JsonObject>& shapes) {
  return {{"anyOf", JsonArray(shapes.begin(), shapes.end())}};
}

JsonObject OneWordOf(const std::vector<std::string>& words) {
  return Either({JsonObject{{"enum", JsonArray(words.begin(), words.end())}}, Ref("variable")});
}

JsonObject OneOrList(const JsonObject& item) {
  return Either({JsonObject{{"type", "array"}, {"items", Either({item, JsonObject{{"type", "array"}}})}}, item});
}

JsonObject MapOf(JsonObject keys) {
  return {{"type", "object"}, {"properties", std::move(keys)}, {"additionalProperties", false}};
}

JsonObject OrNothing(const JsonObject& shape) { return Either({shape, JsonObject{{"type", "null"}}}); }

JsonObject Described(const JsonObject& shape, const char* help) {
  JsonObject described = Either({shape});
  if (help != nullptr) described["description"] = help;
  return described;
}

void AddKeys(const auto& table, JsonObject& keys) {
  for (const yaml::Key& key : table) keys[key.name] = Described(Ref(key.shape), key.help);
}

JsonObject EnumShape(const google::protobuf::EnumDescriptor& type) {
  std::vector<std::string> words;
  for (int i = 1; i < type.value_count(); ++i) words.push_back(yaml::WordOf(*type.value(i)));
  return OneWordOf(words);
}

class SchemaMaker {
 public:
  JsonObject Make() && {
    shapes_["devices"] = OneOrList(OneWordOf(DeviceNames()));
    shapes_["color_schemes"] = OneOrList(EnumShape(*v1::ColorScheme_descriptor()));
    const JsonObject step = Step();
    shapes_["step"] = step;

    JsonObject keys = KeysOfMessage(*v1::Settings::descriptor());
    AddKeys(yaml::kFlowKeys, keys);
    AddKeys(yaml::kPictureKeys, keys);
    for (auto& key : keys) key.value() = OrNothing(key.value().as_object());  // null drops a default.
    JsonObject overriding = keys;
    overriding["match"] = Ref("texts");
    shapes_["overrides"] = OneOrList(MapOf(std::move(overriding)));
    keys["params"] = JsonObject{{"description", "The parameters of a file that flows include."}};

    JsonObject schema = MapOf(std::move(keys));
    schema["$schema"] = "http://json-schema.org/draft-07/schema#";
    schema["title"] = "Retake flow";
    schema["type"] = JsonArray{"object", "array"};
    schema["items"] = Ref("step");
    schema["patternProperties"].emplace_object()["^x-"].emplace_object();
    schema["definitions"] = std::move(shapes_);
    return schema;
  }

 private:
  JsonObject ShapeOfOne(const Field& field) {
    if (field.name() == "json") return Ref("any");
    if (field.name() == "device") return OneWordOf(DeviceNames());
    if (field.name() == "permissions") return OneWordOf(PermissionNames());
    if (field.name() == "reduced_motion") return Either({Ref("flag"), OneWordOf({"reduce", "no-preference"})});
    if (field.name() == "styles" || field.name() == "scripts") return Ref("code");
    if (field.name().ends_with("_ms")) return Ref("duration");
    if (field.enum_type() != nullptr) return EnumShape(*field.enum_type());
    if (field.message_type() != nullptr) return ShapeOfMessage(*field.message_type());
    return Ref(field.cpp_type() == Field::CPPTYPE_STRING ? "text"
               : field.type() == Field::TYPE_BOOL        ? "flag"
                                                         : "number");
  }

  JsonObject ShapeOf(const Field& field) {
    return field.is_repeated() ? OneOrList(ShapeOfOne(field)) : ShapeOfOne(field);
  }

  JsonObject ShapeOfMessage(const Descriptor& type) {
    if (!shapes_.contains(type.name())) {
      shapes_[type.name()] = nullptr;  // A target may hold a target.
      JsonObject other = Ref("variable");
      if (&type == v1::Target::descriptor()) other = JsonObject{{"type", JsonArray{"string", "array"}}};
      if (&type == v1::Settling::descriptor()) other = Ref("flag");
      if (&type == v1::DialogPolicy::descriptor()) other = OneWordOf({"accept", "dismiss"});
      const JsonObject map = MapOf(KeysOfMessage(type));
      shapes_[type.name()] = Either({map, other});
    }
    return Ref(type.name());
  }

  // Those of a target, and of a launch's settings, stand among their owner's.
  JsonObject KeysOfMessage(const Descriptor& type) {
    JsonObject keys;
    for (int i = 0; i < type.field_count(); ++i) {
      const Field& field = *type.field(i);
      const bool is_action = &type == v1::Action::descriptor() && field.containing_oneof() != nullptr;
      if (is_action || field.name() == "durable" || field.name() == "stand_ins") continue;
      if (field.name() == "target" || field.name() == "settings") {
        for (const auto& key : KeysOfMessage(*field.message_type())) keys[key.key()] = key.value();
      } else {
        const JsonObject shape = ShapeOf(field);
        keys[field.name() == "point" ? "at" : yaml::KeyOf(field)] = shape;
      }
    }
    if (keys.contains("at")) keys["x"] = keys["y"] = Ref("number");
    if (&type == v1::Mock::descriptor()) AddKeys(yaml::kMockBodyKeys, keys);
    if (&type == v1::Type::descriptor() || &type == v1::Fill::descriptor()) keys["env"] = Ref("text");
    if (&type == v1::Expect::descriptor()) {
      for (const yaml::Opposite& opposite : yaml::kExpectOpposites) keys[opposite.name] = Ref("flag");
    }
    return keys;
  }

  // Adds the action's own keys to `beside`, since they may also stand beside its name.
  JsonObject ShapeOfAction(const Field& kind, const JsonObject& step_keys, std::set<std::string>& beside) {
    const Descriptor& type = *kind.message_type();
    const ActionSpelling& spelling = RowOf(kind).spelling;
    JsonObject keys = KeysOfMessage(type);
    for (const auto& [word, field] : spelling.flow_keys) keys[word] = ShapeOf(*type.FindFieldByName(field));
    for (const auto& key : keys) beside.emplace(key.key());
    JsonObject map = MapOf(std::move(keys));
    map["patternProperties"] = AnyValueUnder(NamesOf(step_keys));
    std::vector<JsonObject> forms = {map, Ref("variable")};
    if (spelling.short_form != nullptr) forms.push_back(ShapeOf(*type.FindFieldByName(spelling.short_form)));
    if (spelling.value == ActionSpelling::kOptional) forms.push_back({{"type", JsonArray{"null", "boolean"}}});
    if (&type == v1::TakeScreenshot::descriptor()) forms.push_back(OneWordOf({"full_page"}));
    if (&type == v1::Press::descriptor()) forms.push_back(Ref("texts"));
    return Described(Either(forms), spelling.help);
  }

  JsonObject Step() {
    JsonObject common = KeysOfMessage(*v1::Action::descriptor());
    AddKeys(yaml::kPictureKeys, common);
    common["name"] = Described(Ref("text"), "Names the step's golden.");
    JsonObject keys;
    AddKeys(yaml::kIncludeKeys, keys);
    for (const auto& key : common) keys[key.key()] = key.value();
    std::set<std::string> beside = {"action", "coordinate", "width", "height"};
    std::vector<std::string> bare = {"offline", "online"};
    for (const Field* kind : ActionKinds()) {
      const JsonObject shape = ShapeOfAction(*kind, common, beside);
      shapes_[kind->name() + "_action"] = shape;
      keys[kind->name()] = Ref(kind->name() + "_action");
      if (RowOf(*kind).spelling.value == ActionSpelling::kOptional) bare.push_back(kind->name());
    }
    for (const yaml::NamedClick& click : yaml::kNamedClicks) keys[click.name] = Ref("click_action");
    const JsonObject network = KeysOfMessage(*v1::ChangeNetwork::descriptor());
    for (const char* name : yaml::kNetworkSteps) keys[name] = network.at(name);
    JsonObject map = MapOf(std::move(keys));
    map["patternProperties"] = AnyValueUnder(beside);
    return Either({map, OneWordOf(bare), Ref("steps")});
  }

  static std::set<std::string> NamesOf(const JsonObject& keys) {
    std::set<std::string> names;
    for (const auto& key : keys) names.emplace(key.key());
    return names;
  }

  // An editor allows these keys, and does not offer them.
  static JsonObject AnyValueUnder(const std::set<std::string>& names) {
    JsonObject patterns;
    patterns[absl::StrCat("^(", absl::StrJoin(names, "|"), ")$")].emplace_object();
    return patterns;
  }

  JsonObject shapes_ = Json::Parse(kShapes)->value().as_object();
};

}  // namespace

std::string FlowSchema() { return SerializeJson(SchemaMaker().Make()) + "\n"; }

}  // namespace retake
