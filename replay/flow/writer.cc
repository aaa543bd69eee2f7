#include "replay/flow/writer.h"

#include <algorithm>
#include <array>
#include <charconv>

#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>
#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <google/protobuf/reflection.h>
#include <google/protobuf/stubs/common.h>

#include "base/files.h"
#include "base/protobuf.h"
#include "base/text.h"
#include "recorder/describe.h"
#include "replay/flow/fields.h"

namespace retake {
namespace {

using yaml::Field;
using yaml::Message;
// Keys with their values, which are YAML already.
using Entries = std::vector<std::pair<std::string, std::string>>;

// Escapes what YAML forbids or takes for a line break: control characters, and a few beyond ASCII.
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

// Plain where every reader of YAML takes it for this text, inside braces too. Otherwise in double quotes.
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

std::string Pair(const v1::Point& point) { return absl::StrCat(Number(point.x()), ",", Number(point.y())); }

std::string Braces(const Entries& entries) {
  return absl::StrCat("{", absl::StrJoin(entries, ", ", absl::PairFormatter(": ")), "}");
}

template <typename Items, typename Format>
std::string Brackets(const Items& items, Format format) {
  const auto append = [&](std::string* out, const auto& item) { *out += format(item); };
  return absl::StrCat("[", absl::StrJoin(items, ", ", append), "]");
}

Entries EntriesOf(const Message& message);

std::string UploadValue(const v1::UploadFile& file) {
  Entries entries = {{"name", Scalar(file.name())}};
  if (!file.mime_type().empty()) entries.emplace_back("mime_type", Scalar(file.mime_type()));
  const bool text = google::protobuf::internal::IsStructurallyValidUTF8(file.data());
  entries.emplace_back(text ? "content" : "base64", Scalar(text ? file.data() : absl::Base64Escape(file.data())));
  return Braces(entries);
}

std::string MessageValue(const Message& message) {
  if (const auto* point = dynamic_cast<const v1::Point*>(&message)) return Scalar(Pair(*point));
  if (const auto* size = dynamic_cast<const v1::Size*>(&message))
    return absl::StrCat(size->width(), "x", size->height());
  if (const auto* file = dynamic_cast<const v1::UploadFile*>(&message)) return UploadValue(*file);
  if (const auto* time = dynamic_cast<const google::protobuf::Timestamp*>(&message)) {
    return absl::FormatTime("%Y-%m-%d%ET%H:%M:%E*SZ", FromTimestamp(*time), absl::UTCTimeZone());
  }
  const auto* target = dynamic_cast<const v1::Target*>(&message);
  if (target != nullptr && target->has_point() && !target->has_offset()) return MessageValue(target->point());
  return Braces(EntriesOf(message));
}

std::string FieldValue(const Message& message, const Field& field) {
  const google::protobuf::Reflection& reflection = *message.GetReflection();
  if (field.is_repeated() && field.message_type() == nullptr) {
    return Brackets(reflection.GetRepeatedFieldRef<std::string>(message, &field), Scalar);
  }
  if (field.is_repeated()) return Brackets(reflection.GetRepeatedFieldRef<Message>(message, &field), MessageValue);
  switch (field.type()) {
    case Field::TYPE_STRING:
      return Scalar(reflection.GetString(message, &field));
    case Field::TYPE_BYTES:
      return Scalar(absl::BytesToHexString(reflection.GetString(message, &field)));
    case Field::TYPE_BOOL:
      return reflection.GetBool(message, &field) ? "true" : "false";
    case Field::TYPE_DOUBLE:
      return Number(reflection.GetDouble(message, &field));
    case Field::TYPE_ENUM:
      return yaml::WordOf(*reflection.GetEnum(message, &field));
    case Field::TYPE_MESSAGE:
      return MessageValue(reflection.GetMessage(message, &field));
    default:
      const uint32_t number = reflection.GetUInt32(message, &field);
      if (!field.name().ends_with("_ms")) return absl::StrCat(number);
      return number % 1000 == 0 ? absl::StrCat(number / 1000, "s") : absl::StrCat(number, "ms");
  }
}

// The fields that are set. Those of a target, and of a launch's settings, stand among their owner's.
Entries EntriesOf(const Message& message) {
  std::vector<const Field*> fields;
  message.GetReflection()->ListFields(message, &fields);
  Entries entries;
  for (const Field* field : fields) {
    if (field->name() == "target" || field->name() == "settings") {
      std::ranges::move(EntriesOf(message.GetReflection()->GetMessage(message, field)), std::back_inserter(entries));
    } else if (field->containing_type() != v1::Action::descriptor() || field->containing_oneof() == nullptr) {
      const bool fill_value = field->full_name() == "retake.v1.Fill.text";
      const std::string key = fill_value ? "value" : field->name() == "point" ? "at" : yaml::KeyOf(*field);
      entries.emplace_back(key, FieldValue(message, *field));
    }
  }
  return entries;
}

// What follows an action's name, with its colon.
std::string Arguments(const FlowStep& step) {
  const v1::Action& action = step.action;
  const Field* kind = v1::Action::descriptor()->FindFieldByNumber(action.kind_case());
  if (kind == nullptr) return "";
  Entries entries = EntriesOf(v1::Action::GetReflection()->GetMessage(action, kind));
  const auto drop = [&](const char* key) { std::erase_if(entries, [&](auto& entry) { return entry.first == key; }); };
  if (!step.secret_variable.empty()) {
    drop(action.has_fill() ? "value" : "text");
    drop("secret");
    entries.emplace_back("env", Scalar(step.secret_variable));
  } else if (action.has_fill() && action.fill().text().empty()) {
    entries.emplace_back("value", Scalar(""));
  }
  if (action.has_upload() && action.upload().files().empty()) entries.emplace_back("files", "[]");
  if (entries.empty()) {
    return action.has_wait() ? ": 0s" : action.has_type() ? ": \"\"" : action.has_scroll_to() ? ": 0,0" : "";
  }

  const auto& [key, value] = entries.front();
  const bool is_point = (key == "at" && !action.has_wheel() && !action.has_fill()) || key == "position";
  const bool is_first = key == yaml::KeyOf(*kind->message_type()->field(0)) && !action.has_screenshot();
  if (entries.size() == 1 && is_point) return absl::StrCat(": ", value.substr(1, value.size() - 2));
  return absl::StrCat(": ", entries.size() == 1 && is_first ? value : Braces(entries));
}

void AddPictureRules(const PictureRules& rules, Entries& entries) {
  std::vector<std::string> masks = rules.masked_selectors;
  for (const v1::Rect& box : rules.masked_rectangles) {
    masks.push_back(absl::StrJoin({Number(box.x()), Number(box.y()), Number(box.width()), Number(box.height())}, ","));
  }
  if (!masks.empty()) entries.emplace_back("mask", Brackets(masks, Scalar));
  if (rules.compare) entries.emplace_back("compare", *rules.compare ? "true" : "false");
  if (rules.exact) entries.emplace_back("exact", *rules.exact ? "true" : "false");
  if (rules.color_limit) entries.emplace_back("color_limit", absl::StrCat(*rules.color_limit));
  if (rules.area_limit) entries.emplace_back("area_limit", absl::StrCat(*rules.area_limit));
}

std::string CommentLines(absl::string_view comment, absl::string_view indent) {
  std::string text;
  if (comment.empty()) return text;
  for (const absl::string_view line : absl::StrSplit(absl::StripTrailingAsciiWhitespace(comment), '\n')) {
    const std::string safe = EscapeSpecials(absl::StripTrailingAsciiWhitespace(line));
    absl::StrAppend(&text, indent, safe.empty() ? "#" : "# ", safe, "\n");
  }
  return text;
}

std::string StepLines(const FlowStep& step) {
  Entries entries;
  if (!step.name.empty()) entries.emplace_back("name", Scalar(step.name));
  std::ranges::move(EntriesOf(step.action), std::back_inserter(entries));
  // Under wait_for, the short key means its limit.
  for (auto& entry : entries) entry.first += entry.first == "timeout" && step.action.has_wait_for() ? "_ms" : "";
  AddPictureRules(step.pictures, entries);

  const std::string arguments = Arguments(step);
  std::string text = absl::StrCat(CommentLines(step.comment, "  "), "  - ", ActionName(step.action),
                                  arguments.empty() && !entries.empty() ? ":" : arguments, "\n");
  for (const auto& [key, value] : entries) absl::StrAppend(&text, "    ", key, ": ", value, "\n");
  return text;
}

Entries TopEntries(const Flow& flow, const std::filesystem::path& folder) {
  const auto relative = [&](const std::filesystem::path& path) {
    std::error_code ignored;
    const auto whole = [&](const auto& part) {
      return std::filesystem::absolute(part / ".", ignored).lexically_normal();
    };
    std::string text = whole(path).lexically_relative(whole(folder));
    if (text.ends_with('/')) text.pop_back();
    return text;
  };
  Entries entries;
  if (!flow.serve.empty()) entries.emplace_back("serve", Scalar(relative(flow.serve)));
  if (!flow.run.empty()) {
    const std::string where = flow.run_folder.empty() ? "." : relative(flow.run_folder);
    const std::string command = Scalar(flow.run);
    entries.emplace_back("run", where == "." ? command : Braces({{"command", command}, {"folder", Scalar(where)}}));
  }
  if (!flow.base_url.empty()) entries.emplace_back("base_url", Scalar(flow.base_url));
  if (!flow.responses.empty()) entries.emplace_back("responses", Scalar(relative(flow.responses)));
  if (!flow.fonts.empty()) entries.emplace_back("fonts", Scalar(relative(flow.fonts)));
  if (!flow.login.empty()) entries.emplace_back("login", Scalar(relative(flow.login)));
  std::ranges::move(EntriesOf(flow.settings), std::back_inserter(entries));
  if (flow.time_is_now) entries.emplace_back("time", "now");
  if (flow.seed_is_fresh) entries.emplace_back("seed", "fresh");
  if (!flow.viewports.empty()) entries.emplace_back("viewports", Brackets(flow.viewports, MessageValue));
  const auto word = [](v1::ColorScheme scheme) {
    return yaml::WordOf(*v1::ColorScheme_descriptor()->FindValueByNumber(scheme));
  };
  if (!flow.color_schemes.empty()) entries.emplace_back("color_schemes", Brackets(flow.color_schemes, word));
  AddPictureRules(flow.pictures, entries);
  if (!flow.ignored_logs.empty()) entries.emplace_back("ignore_logs", Brackets(flow.ignored_logs, Scalar));
  if (!flow.taped_urls.empty()) entries.emplace_back("tape", Brackets(flow.taped_urls, Scalar));
  return entries;
}

}  // namespace

std::string FlowToYaml(const Flow& flow, const std::filesystem::path& folder) {
  std::string text = CommentLines(flow.comment, "");
  for (const auto& [key, value] : TopEntries(flow, folder)) absl::StrAppend(&text, key, ": ", value, "\n");
  text += "steps:\n";
  for (const FlowStep& step : flow.steps) text += StepLines(step);
  return text;
}

absl::Status WriteFlow(const Flow& flow, const std::filesystem::path& path) {
  return WriteFile(path, FlowToYaml(flow, path.parent_path()));
}

}  // namespace retake
