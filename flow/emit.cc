#include "flow/emit.h"

#include <algorithm>
#include <array>
#include <charconv>

#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>
#include <absl/strings/match.h>
#include <absl/strings/str_format.h>
#include <absl/strings/str_replace.h>
#include <google/protobuf/reflection.h>

#include "base/json.h"
#include "base/protobuf.h"
#include "base/text.h"
#include "flow/storage_state.h"

namespace retake::yaml {
namespace {

std::string Pair(const v1::Point& point) { return absl::StrCat(Number(point.x()), ",", Number(point.y())); }

std::string UploadValue(const v1::UploadFile& file) {
  Entries entries = {{"name", Scalar(file.name())}};
  if (!file.mime_type().empty()) entries.emplace_back("mime_type", Scalar(file.mime_type()));
  const bool text = ValidUtf8(file.data()) == file.data();
  entries.emplace_back(text ? "content" : "base64", Scalar(text ? file.data() : absl::Base64Escape(file.data())));
  return Braces(entries);
}

// Single quotes spare those of the text.
std::string SingleQuoted(const std::string& text) {
  if (EscapeSpecials(text) != text) return Scalar(text);
  return absl::StrCat("'", absl::StrReplaceAll(text, {{"'", "''"}}), "'");
}

bool IsJsonContainer(const std::string& text) {
  return (text.starts_with('{') || text.starts_with('[')) && absl::StripAsciiWhitespace(text) == text &&
         Json::Parse(text).ok();
}

// What ReadJson reads as this JSON.
std::string JsonValue(const std::string& json) {
  const std::string bare(absl::StripAsciiWhitespace(json));
  const Json value = Json::Parse(bare).value_or(Json());
  return IsJsonContainer(bare) ? SingleQuoted(bare) : value.is_string() ? Scalar(value.view()) : bare;
}

// Its body has the key that implies its last header, if one does.
std::string MockValue(v1::Mock mock) {
  if (!mock.has_body()) return Braces(EntriesOf(mock));
  const std::string body = mock.body();
  mock.clear_body();
  const auto takes_type = [&](absl::string_view type) {
    const bool is_last = !mock.headers().empty() && mock.headers().rbegin()->name() == "Content-Type" &&
                         mock.headers().rbegin()->value() == type;
    if (is_last) mock.mutable_headers()->RemoveLast();
    return is_last;
  };
  std::pair<std::string, std::string> entry;
  if (ValidUtf8(body) != body) {
    entry = {"base64", Scalar(absl::Base64Escape(body))};
  } else if (IsJsonContainer(body) && takes_type("application/json")) {
    entry = {"json", SingleQuoted(body)};
  } else {
    entry = {takes_type("text/plain; charset=utf-8") ? "text" : "body", Scalar(body)};
  }
  Entries entries = EntriesOf(mock);
  entries.push_back(std::move(entry));
  return Braces(entries);
}

std::string FieldValue(const Message& message, const Field& field) {
  const google::protobuf::Reflection& reflection = *message.GetReflection();
  if (field.is_repeated() && field.message_type() == nullptr) {
    return Brackets(reflection.GetRepeatedFieldRef<std::string>(message, &field), Scalar);
  }
  if (field.is_repeated()) return Brackets(reflection.GetRepeatedFieldRef<Message>(message, &field), MessageValue);
  switch (field.type()) {
    case Field::TYPE_STRING:
      return field.name() == "json" ? JsonValue(reflection.GetString(message, &field))
                                    : Scalar(reflection.GetString(message, &field));
    case Field::TYPE_BYTES:
      return Scalar(absl::BytesToHexString(reflection.GetString(message, &field)));
    case Field::TYPE_BOOL:
      return reflection.GetBool(message, &field) ? "true" : "false";
    case Field::TYPE_DOUBLE:
      return Number(reflection.GetDouble(message, &field));
    case Field::TYPE_ENUM:
      return WordOf(*reflection.GetEnum(message, &field));
    case Field::TYPE_MESSAGE:
      return MessageValue(reflection.GetMessage(message, &field));
    default:
      const uint32_t number = reflection.GetUInt32(message, &field);
      if (!field.name().ends_with("_ms")) return absl::StrCat(number);
      return number % 1000 == 0 ? absl::StrCat(number / 1000, "s") : absl::StrCat(number, "ms");
  }
}

}  // namespace

std::string EscapeSpecials(absl::string_view text) {
  std::string safe;
  for (size_t i = 0; i < text.size(); ++i) {
    const auto next = static_cast<unsigned char>(i + 1 < text.size() ? text[i + 1] : 0);
    if (text[i] == '\xC2' && next >= 0x80 && next <= 0x9F) {
      absl::StrAppendFormat(&safe, "\\x%02x", next);
      ++i;
    } else {
      safe += absl::ascii_iscntrl(text[i]) ? absl::StrFormat("\\x%02x", text[i]) : std::string(1, text[i]);
    }
  }
  return absl::StrReplaceAll(safe, {{"\u2028", "\\u2028"},
                                    {"\u2029", "\\u2029"},
                                    {"\uFEFF", "\\uFEFF"},
                                    {"\uFFFE", "\\uFFFE"},
                                    {"\uFFFF", "\\uFFFF"}});
}

std::string Scalar(absl::string_view text) {
  const auto plain = [](char c) { return absl::ascii_isalnum(c) || absl::StrContains(" _-+./:=", c); };
  const std::string word = absl::StrCat(" ", absl::AsciiStrToLower(text), " ");
  const bool keyword = absl::StrContains(" null true false yes no on off y n ", word);
  if (!text.empty() && (absl::ascii_isalpha(text[0]) || text[0] == '/') && std::ranges::all_of(text, plain) &&
      !keyword && !absl::StrContains(word, ": ") && text.back() != ' ') {
    return std::string(text);
  }
  const std::string escaped = absl::StrReplaceAll(text, {{"\\", "\\\\"}, {"\"", "\\\""}, {"\n", "\\n"}, {"\t", "\\t"}});
  return absl::StrCat("\"", EscapeSpecials(escaped), "\"");
}

std::string Number(double number) {
  std::array<char, 32> digits;
  return {digits.begin(), std::to_chars(digits.begin(), digits.end(), number).ptr};
}

std::string Braces(const Entries& entries) {
  return absl::StrCat("{", absl::StrJoin(entries, ", ", absl::PairFormatter(": ")), "}");
}

std::string MessageValue(const Message& message) {
  if (const auto* point = dynamic_cast<const v1::Point*>(&message)) return Scalar(Pair(*point));
  if (const auto* size = dynamic_cast<const v1::Size*>(&message))
    return absl::StrCat(size->width(), "x", size->height());
  if (const auto* file = dynamic_cast<const v1::UploadFile*>(&message)) return UploadValue(*file);
  if (const auto* database = dynamic_cast<const google::protobuf::Struct*>(&message))
    return SingleQuoted(DatabaseJson(*database));
  if (const auto* mock = dynamic_cast<const v1::Mock*>(&message)) return MockValue(*mock);
  if (const auto* place = dynamic_cast<const v1::Geolocation*>(&message)) {
    return Braces({{"latitude", Number(place->latitude())},
                   {"longitude", Number(place->longitude())},
                   {"accuracy", Number(place->accuracy())}});
  }
  if (const auto* time = dynamic_cast<const google::protobuf::Timestamp*>(&message)) {
    return absl::FormatTime("%Y-%m-%d%ET%H:%M:%E*SZ", FromTimestamp(*time), absl::UTCTimeZone());
  }
  const auto* target = dynamic_cast<const v1::Target*>(&message);
  if (target != nullptr && target->has_point() && !target->has_offset()) return MessageValue(target->point());
  return Braces(EntriesOf(message));
}

Entries EntriesOf(const Message& message) {
  std::vector<const Field*> fields;
  message.GetReflection()->ListFields(message, &fields);
  Entries entries;
  // A target reads best with what it names first.
  if (message.GetDescriptor() == v1::Target::descriptor()) {
    std::ranges::stable_partition(
        fields, [](const Field* field) { return field->name() != "offset" && field->name() != "force"; });
  }
  for (const Field* field : fields) {
    if (field->name() == "target" || field->name() == "settings") {
      std::ranges::move(EntriesOf(message.GetReflection()->GetMessage(message, field)), std::back_inserter(entries));
    } else if (field->containing_type() != v1::Action::descriptor() || field->containing_oneof() == nullptr) {
      const bool fill_value = field->full_name() == "retake.v1.Fill.text";
      const std::string key = fill_value ? "value" : field->name() == "point" ? "at" : KeyOf(*field);
      entries.emplace_back(key, FieldValue(message, *field));
    }
  }
  return entries;
}

}  // namespace retake::yaml
