#include "flow/storage_state.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <absl/strings/strip.h>
#include <boost/json/stream_parser.hpp>

#include "base/json.h"
#include "base/protobuf.h"
#include "base/text.h"
#include "flow/emit.h"
#include "harness/network/url.h"

namespace retake {
namespace {

using JsonValue = boost::json::value;

constexpr size_t kMaxStateDepth = 512;
// Each level is three nested messages, of which a protobuf parser takes 100 in all.
constexpr int kMaxRecordDepth = 8;

// A text as JSON writes it.
std::string JsonString(absl::string_view text) { return SerializeJson(boost::json::string(text.data(), text.size())); }

absl::string_view ViewOf(boost::json::string_view text) { return {text.data(), text.size()}; }

// A parsed file in which each number is an index into `numbers`, since Boost.JSON may misread a number's last digit.
struct StateDocument {
  JsonValue root;
  std::vector<double> numbers;

  double NumberOf(const JsonValue& value) const { return numbers[value.to_number<size_t>()]; }

  // With the keys in the file's order.
  std::string TextOf(const JsonValue& value) const {
    if (value.is_number()) return yaml::Number(NumberOf(value));
    if (!value.is_structured()) return SerializeJson(value);
    std::vector<std::string> parts;
    if (value.is_array()) {
      for (const JsonValue& item : value.get_array()) parts.push_back(TextOf(item));
      return absl::StrCat("[", absl::StrJoin(parts, ","), "]");
    }
    for (const auto& member : value.get_object()) {
      parts.push_back(absl::StrCat(JsonString(ViewOf(member.key())), ":", TextOf(member.value())));
    }
    return absl::StrCat("{", absl::StrJoin(parts, ","), "}");
  }
};

absl::StatusOr<StateDocument> ParseStateDocument(absl::string_view json) {
  if (absl::StartsWith(json, "\xFF\xFE") || absl::StartsWith(json, "\xFE\xFF")) {
    return absl::InvalidArgumentError("it is UTF-16; save it as UTF-8");
  }
  json = absl::StripPrefix(json, "\uFEFF");
  StateDocument document;
  std::string indexed;
  bool in_string = false;
  for (size_t at = 0; at < json.size();) {
    double number = 0;
    if (!in_string && (json[at] == '-' || absl::ascii_isdigit(json[at]))) {
      const auto [end, error] = std::from_chars(&json[at], json.data() + json.size(), number);
      if (error != std::errc() || !std::isfinite(number)) {
        return absl::InvalidArgumentError(
            absl::StrCat("line ", std::ranges::count(indexed, '\n') + 1, " has a malformed number"));
      }
      absl::StrAppend(&indexed, document.numbers.size(), " ");
      document.numbers.push_back(number);
      at = end - json.data();
      continue;
    }
    const size_t length = in_string && json[at] == '\\' ? 2 : 1;
    in_string = in_string != (json[at] == '"');
    absl::StrAppend(&indexed, json.substr(at, length));
    at += length;
  }
  boost::json::parse_options options;
  options.max_depth = kMaxStateDepth;
  options.allow_trailing_commas = true;
  boost::json::stream_parser parser({}, options);
  boost::json::error_code error;
  const size_t read = parser.write(indexed, error);
  if (!error) parser.finish(error);
  if (error) {
    const auto line = std::ranges::count(indexed.substr(0, read), '\n') + 1;
    return absl::InvalidArgumentError(absl::StrCat("malformed JSON on line ", line, ": ", error.message()));
  }
  document.root = parser.release();
  return document;
}

absl::Status RefuseAt(absl::string_view place, absl::string_view reason) {
  return absl::InvalidArgumentError(Printable(absl::StrCat(place.empty() ? "the file" : place, " ", reason)));
}

// The fields of each kind of object. A type is a kind, a list as "[type", or one of JSON's. "!" marks a needed field.
const std::map<std::string, std::map<std::string, std::string>>& StateKinds() {
  static const auto* const kinds = new std::map<std::string, std::map<std::string, std::string>>{
      {"state", {{"cookies", "[cookie"}, {"origins", "[origin"}}},
      {"cookie",
       {{"name", "string"},
        {"value", "string"},
        {"domain", "string"},
        {"path", "string"},
        {"url", "string"},
        {"expires", "expiry"},
        {"httpOnly", "boolean"},
        {"secure", "boolean"},
        {"sameSite", "string"},
        {"partitionKey", "string"},
        {"_crHasCrossSiteAncestor", "boolean"}}},
      {"origin", {{"origin", "!string"}, {"localStorage", "[item"}, {"indexedDB", "[database"}}},
      {"item", {{"name", "string"}, {"value", "string"}}},
      {"database", {{"name", "!string"}, {"version", "!version"}, {"stores", "[store"}}},
      {"store",
       {{"name", "!string"},
        {"autoIncrement", "boolean"},
        {"keyPath", "string"},
        {"keyPathArray", "[string"},
        {"indexes", "[index"},
        {"records", "[record"}}},
      {"index",
       {{"name", "!string"},
        {"keyPath", "string"},
        {"keyPathArray", "[string"},
        {"multiEntry", "boolean"},
        {"unique", "boolean"}}},
      {"record",
       {{"key", "any"}, {"keyEncoded", "any"}, {"value", "any"}, {"valueEncoded", "any"}, {"json", "string"}}},
  };
  return *kinds;
}

// The file's name for a field that is spelt as in the .proto files, which Retake's own JSON uses.
std::string PlaywrightName(absl::string_view key) {
  for (const auto* type : {v1::Cookie::descriptor(), v1::OriginStorage::descriptor()}) {
    if (const auto* field = type->FindFieldByName(std::string(key))) return field->json_name();
  }
  return std::string(key);
}

// Whether a Struct gives `value` back as it is. With `ordered`, that includes the order of its keys.
bool FitsStruct(const JsonValue& value, bool ordered, int depth) {
  if (!value.is_structured()) return true;
  if (depth == 0) return false;
  const auto fits = [&](const JsonValue& inner) { return FitsStruct(inner, ordered, depth - 1); };
  if (value.is_array()) return std::ranges::all_of(value.get_array(), fits);
  absl::string_view last;
  return std::ranges::all_of(value.get_object(), [&](const auto& member) {
    // Beyond ASCII, JavaScript sorts otherwise.
    const absl::string_view key = ViewOf(member.key());
    const bool in_order = std::exchange(last, key) <= key && std::ranges::all_of(key, absl::ascii_isascii);
    return (in_order || !ordered) && fits(member.value());
  });
}

// Checks a document against StateKinds, and brings it to the form that the messages hold.
class StateChecker {
 public:
  explicit StateChecker(const StateDocument& document) : document_(document) {}

  absl::Status Check(JsonValue& value, absl::string_view type, const std::string& place) const {
    const auto need = [&](bool holds, absl::string_view what) {
      return holds ? absl::OkStatus() : RefuseAt(place, absl::StrCat("must be ", what));
    };
    if (type == "any") return absl::OkStatus();
    if (type == "string") return need(value.is_string(), "a string");
    if (type == "boolean") return need(value.is_bool(), "true or false");
    if (type == "expiry") return need(value.is_number() || value.is_string(), "a number of seconds since 1970");
    if (type == "version") {
      const double version = value.is_number() ? document_.NumberOf(value) : 0;
      return need(version >= 1 && version == std::floor(version), "a whole number from 1");
    }
    if (absl::ConsumePrefix(&type, "[")) {
      RETURN_IF_ERROR(need(value.is_array(), "a list"));
      size_t index = 0;
      for (JsonValue& item : value.get_array()) {
        RETURN_IF_ERROR(Check(item, type, absl::StrCat(place, "[", index++, "]")));
      }
      return absl::OkStatus();
    }
    RETURN_IF_ERROR(need(value.is_object(), "an object"));
    RETURN_IF_ERROR(CheckFields(value.get_object(), std::string(type), place));
    return type == "record" ? CheckRecord(value, place) : absl::OkStatus();
  }

 private:
  absl::Status CheckFields(JsonObject& object, const std::string& kind, const std::string& place) const {
    const auto& fields = StateKinds().at(kind);
    JsonObject kept;
    for (auto& member : object) {
      const std::string name = PlaywrightName(ViewOf(member.key()));
      const std::string inner = absl::StrCat(place, place.empty() ? "" : ".", Shorten(name, 60));
      const auto field = fields.find(name);
      JsonValue& value = member.value();
      if (value.is_null() && kind != "record") continue;
      if (field == fields.end()) {
        if (value.is_array() && value.get_array().empty()) continue;
        return RefuseAt(inner, "is not something that Retake can load; remove it");
      }
      RETURN_IF_ERROR(Check(value, absl::StripPrefix(field->second, "!"), inner));
      if (!kept.emplace(name, std::move(value)).second) return RefuseAt(inner, "is given twice");
    }
    for (const auto& [name, type] : fields) {
      if (type.starts_with('!') && !kept.contains(name)) return RefuseAt(place, absl::StrCat("needs \"", name, "\""));
    }
    if (kept.contains("keyPath") && kept.contains("keyPathArray")) return RefuseAt(place, "has two key paths");
    object = std::move(kept);
    return absl::OkStatus();
  }

  absl::Status CheckRecord(JsonValue& value, const std::string& place) const {
    const JsonObject& record = value.get_object();
    const size_t keys = record.count("key") + record.count("keyEncoded");
    // Playwright leaves out a value such as 0 or false, and loads that record's as undefined.
    if (record.size() - keys > 1 || keys > (record.contains("json") ? 0 : 1)) {
      return RefuseAt(place, "has more than one key or value");
    }
    const bool fits = std::ranges::all_of(record, [](const auto& part) {
      return FitsStruct(part.value(), /*ordered=*/!part.key().ends_with("Encoded"), kMaxRecordDepth);
    });
    if (!fits) value = JsonObject{{"json", document_.TextOf(value)}};
    return absl::OkStatus();
  }

  const StateDocument& document_;
};

absl::Status ParseKind(absl::string_view json, absl::string_view kind, const std::string& place,
                       google::protobuf::Message& message) {
  ASSIGN_OR_RETURN(StateDocument document, ParseStateDocument(json));
  RETURN_IF_ERROR(StateChecker(document).Check(document.root, kind, place));
  return FromJson(document.TextOf(document.root), message);
}

std::string StructJson(const google::protobuf::Struct& object, bool is_record, int level);

// `level` counts the objects around it. `is_record` says that it is a store's record, or the list of them.
std::string ValueJson(const google::protobuf::Value& value, bool is_record, int level) {
  if (value.has_struct_value()) return StructJson(value.struct_value(), is_record, level);
  if (value.has_string_value()) return JsonString(value.string_value());
  if (value.has_bool_value()) return value.bool_value() ? "true" : "false";
  if (value.has_number_value() && std::isfinite(value.number_value())) return yaml::Number(value.number_value());
  if (!value.has_list_value()) return "null";
  std::vector<std::string> items;
  for (const auto& item : value.list_value().values()) items.push_back(ValueJson(item, is_record, level));
  return absl::StrCat("[", absl::StrJoin(items, ","), "]");
}

std::string StructJson(const google::protobuf::Struct& object, bool is_record, int level) {
  const auto& fields = object.fields();
  if (const auto json = fields.find("json"); is_record && json != fields.end()) {
    // A record with half of a surrogate pair can only stay text.
    const absl::StatusOr<StateDocument> record = ParseStateDocument(json->second.string_value());
    if (record.ok()) return record->TextOf(record->root);
  }
  std::map<std::string, std::string> members;
  for (const auto& [key, value] : fields) members[key] = ValueJson(value, level == 1 && key == "records", level + 1);
  const auto append = [](std::string* out, const auto& member) {
    absl::StrAppend(out, JsonString(member.first), ":", member.second);
  };
  return absl::StrCat("{", absl::StrJoin(members, ",", append), "}");
}

}  // namespace

absl::StatusOr<v1::StorageState> ParseStorageState(absl::string_view json) {
  v1::StorageState state;
  RETURN_IF_ERROR(ParseKind(json, "state", "", state));
  for (int i = 0; i < state.cookies_size(); ++i) {
    const std::string& same_site = state.cookies(i).same_site();
    if (!same_site.empty() && same_site != "Strict" && same_site != "Lax" && same_site != "None") {
      return RefuseAt(absl::StrCat("cookies[", i, "].sameSite"), "must be Strict, Lax or None");
    }
  }
  for (int i = 0; i < state.origins_size(); ++i) {
    // Storage finds its document by the origin as a browser spells it.
    std::string& origin = *state.mutable_origins(i)->mutable_origin();
    if (origin == "file://") continue;
    origin = absl::AsciiStrToLower(OriginOf(origin));
    if (!origin.starts_with("http://") && !origin.starts_with("https://")) {
      return RefuseAt(absl::StrCat("origins[", i, "].origin"), "must be an origin such as https://example.com");
    }
    origin = std::string(absl::StripSuffix(origin, origin.starts_with("https") ? ":443" : ":80"));
  }
  return state;
}

absl::StatusOr<google::protobuf::Struct> ParseDatabase(absl::string_view json) {
  google::protobuf::Struct database;
  RETURN_IF_ERROR(ParseKind(json, "database", "database", database));
  return database;
}

std::string DatabaseJson(const google::protobuf::Struct& database) {
  return StructJson(database, /*is_record=*/false, /*level=*/0);
}

}  // namespace retake
