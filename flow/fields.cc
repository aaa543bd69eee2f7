#include "flow/fields.h"

#include <cmath>

#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/strip.h>

#include "base/files.h"
#include "base/protobuf.h"
#include "base/text.h"
#include "flow/mock_reader.h"
#include "flow/storage_state.h"
#include "flow/values.h"
#include "harness/actions/devices.h"
#include "harness/actions/selector_advice.h"
#include "harness/actions/validate.h"
#include "harness/page/permissions.h"
#include "recorder/format.h"

namespace retake::yaml {
namespace {

constexpr size_t kMaxLoadedSize = 4 * kMaxUploadSize;

// 64 hex digits are the seed itself. Any other text stands for its hash.
absl::StatusOr<std::string> ReadSeed(const Node& node) {
  ASSIGN_OR_RETURN(const std::string text, ReadText(node));
  const bool raw = text.size() == 64 && std::ranges::all_of(text, absl::ascii_isxdigit);
  return absl::HexStringToBytes(raw ? text : BlobId(text));
}

// A list under a name gives that header several times.
absl::Status ReadHeaders(const Node& map, const Field& field, Message& message) {
  for (const Node& entry : map.children) {
    for (const Node* value : entry.is_list() ? entry.Items() : std::vector{&entry}) {
      auto& header = dynamic_cast<v1::HttpHeader&>(*message.GetReflection()->AddMessage(&message, &field));
      header.set_name(entry.key);
      ASSIGN_OR_RETURN(*header.mutable_value(), ReadText(*value));
    }
  }
  return absl::OkStatus();
}

absl::Status ReadAttributes(const Node& map, v1::Expect& expect) {
  for (const Node& entry : map.children) {
    v1::Attribute& attribute = *expect.add_attributes();
    attribute.set_name(entry.key);
    if (entry.is_null() && !entry.text.empty()) continue;
    ASSIGN_OR_RETURN(*attribute.mutable_value(), ReadText(entry));
  }
  return absl::OkStatus();
}

absl::Status ReadGeolocation(const Node& node, v1::Geolocation& place) {
  Node pair = node;
  std::erase_if(pair.children, [](const Node& entry) { return entry.Is("accuracy"); });
  ASSIGN_OR_RETURN(const std::vector<double> degrees,
                   ReadNumbers(pair, {"latitude", "longitude"}, "a latitude and a longitude, such as 52.52, 13.40"));
  place.set_latitude(degrees[0]);
  place.set_longitude(degrees[1]);
  const Node* accuracy = node.Find("accuracy");
  ASSIGN_OR_RETURN(const double metres, accuracy == nullptr ? 0.0 : ReadNumber(*accuracy));
  place.set_accuracy(metres);
  return absl::OkStatus();
}

// CSS and Playwright have words for it.
absl::StatusOr<bool> ReadReducedMotion(const Node& node) {
  const std::string word = Fold(node.text);
  if (word == "reduce" || word == "nopreference") return word == "reduce";
  return ReadBool(node);
}

absl::Status ReadInlineDatabase(const Node& node, google::protobuf::Struct& database) {
  if (!node.is_scalar()) return node.Expected("a database's JSON in quotes (or give storage_state a file)");
  absl::StatusOr<google::protobuf::Struct> parsed = ParseDatabase(node.text);
  if (!parsed.ok()) return node.Error(absl::StrCat(node.key, ": ", parsed.status().message()));
  database = *std::move(parsed);
  return absl::OkStatus();
}

}  // namespace

std::string KeyOf(const Field& field) {
  if (field.name() == "start_time") return "time";
  if (field.name() == "extra_headers") return "headers";
  if (field.name() == "styles") return "style";
  if (field.name() == "scripts") return "script";
  if (field.name() == "alternatives") return "or";
  return std::string(absl::StripSuffix(field.name(), "_ms"));
}

std::vector<std::string> KeysOf(const google::protobuf::Descriptor& type) {
  std::vector<std::string> keys(type.field_count());
  for (int i = 0; i < type.field_count(); ++i) keys[i] = KeyOf(*type.field(i));
  return keys;
}

std::string WordOf(const google::protobuf::EnumValueDescriptor& value) {
  const size_t prefix = absl::StripSuffix(value.type()->value(0)->name(), "UNSPECIFIED").size();
  return absl::AsciiStrToLower(value.name().substr(prefix));
}

const Field* FindField(const google::protobuf::Descriptor& type, const Node& entry) {
  for (int i = 0; i < type.field_count(); ++i) {
    const Field* field = type.field(i);
    if (entry.Is(KeyOf(*field)) || entry.Is(field->name()) || entry.Is(field->json_name())) return field;
  }
  return nullptr;
}

absl::StatusOr<v1::Size> ReadSize(const Node& node) {
  constexpr absl::string_view kWhat = "a size such as 1024x720";
  ASSIGN_OR_RETURN(const std::vector<double> numbers, ReadNumbers(node, {"width", "height"}, kWhat));
  for (const double number : numbers) {
    if (number < 1 || number > INT32_MAX || number != std::floor(number)) return node.Expected(kWhat);
  }
  v1::Size size;
  size.set_width(static_cast<uint32_t>(numbers[0]));
  size.set_height(static_cast<uint32_t>(numbers[1]));
  return size;
}

absl::StatusOr<int> ReadEnum(const Node& node, const google::protobuf::EnumDescriptor& type) {
  std::vector<std::string> words;
  for (int i = 1; i < type.value_count(); ++i) {
    words.push_back(WordOf(*type.value(i)));
    if (Fold(node.text) == Fold(words.back())) return type.value(i)->number();
  }
  return node.Expected(absl::StrJoin(words, " or "));
}

absl::Status FieldReader::Read(const Node& node, const Field& field, Message& message) {
  if (field.message_type() == v1::HttpHeader::descriptor() && node.is_map()) return ReadHeaders(node, field, message);
  if (field.message_type() == v1::Attribute::descriptor() && node.is_map())
    return ReadAttributes(node, dynamic_cast<v1::Expect&>(message));
  if (!field.is_repeated()) return ReadOne(node, field, message);
  for (const Node* item : node.Items()) {
    const bool is_alias_of_mocks = item->is_list() && field.message_type() == v1::Mock::descriptor();
    RETURN_IF_ERROR(is_alias_of_mocks ? Read(*item, field, message) : ReadOne(*item, field, message));
  }
  return absl::OkStatus();
}

absl::StatusOr<std::string> FieldReader::ReadString(const Node& node, const Field& field) {
  if (field.name() == "seed") return ReadSeed(node);
  if (field.name() == "json") return ReadJson(node);
  if (field.name() == "styles" || field.name() == "scripts") return ReadCode(node);
  if (field.name() == "device") return ReadWord(node, "device", DeviceNames());
  if (field.name() == "permissions") return ReadWord(node, "permission", PermissionNames());
  return ReadText(node);
}

absl::StatusOr<std::string> FieldReader::ReadCode(const Node& node) {
  const Node* path = node.children.size() == 1 ? node.Find("file") : nullptr;
  const std::string name = absl::AsciiStrToLower(node.text);
  const bool has_ending = name.ends_with(".css") || name.ends_with(".js") || name.ends_with(".mjs");
  if (has_ending && name.find_first_of("(){};=\n") == std::string::npos) path = &node;
  if (path == nullptr && !node.is_scalar()) return node.Expected("a file, or code in quotes");
  if (path == nullptr) return node.text;
  ASSIGN_OR_RETURN(const std::string code, Load(*path));
  if (ValidUtf8(code) != code) return path->Error(absl::StrCat(path->text, " is not UTF-8 text"));
  return absl::StrReplaceAll(absl::StripPrefix(code, "\uFEFF"), {{"\r\n", "\n"}});
}

absl::Status FieldReader::ReadOne(const Node& node, const Field& field, Message& message) {
  const google::protobuf::Reflection& reflection = *message.GetReflection();
  switch (field.cpp_type()) {
    case Field::CPPTYPE_STRING: {
      ASSIGN_OR_RETURN(std::string text, ReadString(node, field));
      field.is_repeated() ? reflection.AddString(&message, &field, std::move(text))
                          : reflection.SetString(&message, &field, std::move(text));
      return absl::OkStatus();
    }
    case Field::CPPTYPE_BOOL: {
      ASSIGN_OR_RETURN(const bool value, field.name() == "reduced_motion" ? ReadReducedMotion(node) : ReadBool(node));
      reflection.SetBool(&message, &field, value);
      return absl::OkStatus();
    }
    case Field::CPPTYPE_UINT32: {
      ASSIGN_OR_RETURN(const uint32_t value,
                       field.name().ends_with("_ms") ? ReadDuration(node) : ReadWholeNumber(node));
      reflection.SetUInt32(&message, &field, value);
      return absl::OkStatus();
    }
    case Field::CPPTYPE_DOUBLE: {
      ASSIGN_OR_RETURN(const double value, ReadNumber(node));
      reflection.SetDouble(&message, &field, value);
      return absl::OkStatus();
    }
    case Field::CPPTYPE_ENUM: {
      ASSIGN_OR_RETURN(const int value, ReadEnum(node, *field.enum_type()));
      reflection.SetEnumValue(&message, &field, value);
      return absl::OkStatus();
    }
    case Field::CPPTYPE_MESSAGE:
      return ReadMessage(node, field.is_repeated() ? *reflection.AddMessage(&message, &field)
                                                   : *reflection.MutableMessage(&message, &field));
    default:
      return node.Error(absl::StrCat(field.name(), " cannot be set in a flow"));
  }
}

absl::Status FieldReader::ReadMessage(const Node& node, Message& message) {
  if (auto* point = dynamic_cast<v1::Point*>(&message)) return ReadPoint(node, *point);
  if (auto* target = dynamic_cast<v1::Target*>(&message)) return ReadTarget(node, *target);
  if (auto* file = dynamic_cast<v1::UploadFile*>(&message)) return ReadUpload(node, *file);
  if (auto* mock = dynamic_cast<v1::Mock*>(&message)) return ReadMock(node, *this, *mock);
  if (auto* place = dynamic_cast<v1::Geolocation*>(&message)) return ReadGeolocation(node, *place);
  if (auto* database = dynamic_cast<google::protobuf::Struct*>(&message)) return ReadInlineDatabase(node, *database);
  if (auto* size = dynamic_cast<v1::Size*>(&message)) {
    ASSIGN_OR_RETURN(*size, ReadSize(node));
  } else if (auto* timestamp = dynamic_cast<google::protobuf::Timestamp*>(&message)) {
    ASSIGN_OR_RETURN(const absl::Time time, ReadTime(node));
    *timestamp = ToTimestamp(time);
  } else if (auto* settling = dynamic_cast<v1::Settling*>(&message); settling != nullptr && node.is_scalar()) {
    ASSIGN_OR_RETURN(const bool enabled, ReadBool(node));
    settling->set_disabled(!enabled);
  } else if (auto* dialogs = dynamic_cast<v1::DialogPolicy*>(&message); dialogs != nullptr && node.is_scalar()) {
    dialogs->set_dismiss(Fold(node.text) == "dismiss");
    if (!dialogs->dismiss() && Fold(node.text) != "accept") return node.Expected("accept or dismiss");
  } else if (message.GetDescriptor() == v1::StorageState::descriptor() && node.is_scalar()) {
    ASSIGN_OR_RETURN(const std::string json, Load(node));
    const absl::StatusOr<v1::StorageState> state = ParseStorageState(json);
    if (!state.ok()) return node.Error(absl::StrCat(node.text, " as a storageState file: ", state.status().message()));
    message.CopyFrom(*state);
  } else {
    return ReadEntries(node, message);
  }
  return absl::OkStatus();
}

absl::Status FieldReader::ReadEntries(const Node& node, Message& message) {
  const google::protobuf::Descriptor& type = *message.GetDescriptor();
  if (!node.is_map()) return node.Expected(absl::StrCat("a map with ", absl::StrJoin(KeysOf(type), ", ")));
  for (const Node& entry : node.children) {
    const Field* field = FindField(type, entry);
    if (field == nullptr) return entry.Unknown("key", entry.key, KeysOf(type));
    RETURN_IF_ERROR(Read(entry, *field, message));
  }
  return absl::OkStatus();
}

absl::Status FieldReader::ReadPoint(Node node, v1::Point& point) const {
  v1::Size scale = viewport;
  if (const size_t at = node.text.find('@'); at != std::string::npos) {
    Node size = node;
    size.text.erase(0, at + 1);
    ASSIGN_OR_RETURN(scale, ReadSize(size));
    node.text.resize(at);
  }
  ASSIGN_OR_RETURN(const std::vector<double> numbers, ReadNumbers(node, {"x", "y"}, "a point such as 450,300"));
  point.set_x(scale.width() == viewport.width() ? numbers[0] : numbers[0] * viewport.width() / scale.width());
  point.set_y(scale.height() == viewport.height() ? numbers[1] : numbers[1] * viewport.height() / scale.height());
  return absl::OkStatus();
}

absl::Status FieldReader::ReadTarget(const Node& node, v1::Target& target) {
  if (node.is_map() && node.Find("x") == nullptr) {
    for (const Node& entry : node.children) {
      ASSIGN_OR_RETURN(const bool known, ReadTargetEntry(entry, target));
      if (!known) return entry.Unknown("key", entry.key, {std::begin(kTargetKeys), std::end(kTargetKeys)});
    }
    return absl::OkStatus();
  }
  // Only what cannot be taken for visible text is a selector without saying so.
  const bool selector =
      absl::StartsWith(node.text, "//") || absl::StartsWith(node.text, "xpath=") ||
      (node.text.size() > 1 && absl::StrContains("#.[", node.text[0]) && absl::ascii_isalpha(node.text[1]));
  if (selector) {
    target.set_selector(node.text);
  } else if (!ReadPoint(node, *target.mutable_point()).ok()) {
    RETURN_IF_ERROR(WithContext(RefuseForeignSelector(node.text), node.Place()));
    return node.Expected("a point such as 450,300, {selector: ...} or {text: ...}");
  }
  return absl::OkStatus();
}

absl::StatusOr<bool> FieldReader::ReadTargetEntry(const Node& entry, v1::Target& target) {
  const google::protobuf::Descriptor& type = *v1::Target::descriptor();
  const Field* field =
      entry.Is("at") || entry.Is("coordinate") ? type.FindFieldByName("point") : FindField(type, entry);
  if (field == nullptr || field->name() == "durable") return false;
  if (field->real_containing_oneof() != nullptr && target.kind_case() != v1::Target::KIND_NOT_SET) {
    return entry.Error(
        absl::StrCat(entry.key, ": a target is one point, selector, text, role, test_id or ref, and this is a second"));
  }
  RETURN_IF_ERROR(Read(entry, *field, target));
  return true;
}

absl::Status FieldReader::ReadUpload(const Node& node, v1::UploadFile& file) {
  if (const Node* path = node.is_map() ? node.Find("path") : &node) {
    ASSIGN_OR_RETURN(*file.mutable_data(), Load(*path));
    file.set_name(ReadPath(*path)->filename());
  }
  for (const Node& entry : node.children) {
    ASSIGN_OR_RETURN(const std::string text, ReadText(entry));
    if (entry.Is("name")) {
      file.set_name(text);
    } else if (entry.Is("mime_type")) {
      file.set_mime_type(text);
    } else if (entry.Is("content")) {
      file.set_data(text);
    } else if (entry.Is("base64")) {
      if (!absl::Base64Unescape(text, file.mutable_data())) return entry.Expected("base64");
    } else if (!entry.Is("path")) {
      return entry.Unknown("key", entry.key, {"path", "name", "mime_type", "content", "base64"});
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<std::string> FieldReader::Load(const Node& path) {
  ASSIGN_OR_RETURN(const std::filesystem::path file, ReadPath(path));
  absl::StatusOr<std::string> content = ReadFile(file, kMaxUploadSize);
  if (!content.ok()) return path.Error(content.status().message());
  loaded_ += content->size();
  if (loaded_ <= kMaxLoadedSize) return content;
  return path.Error(absl::StrCat("the flow's files pass the limit of ", FormatBytes(kMaxLoadedSize), " in all"));
}

}  // namespace retake::yaml
