#include "harness/actions/browser_action_values.h"

#include <set>

#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>
#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>

#include "base/text.h"
#include "harness/actions/checks.h"

namespace retake {
namespace {

absl::Status UnknownKey(absl::string_view key, absl::string_view owner) {
  return absl::InvalidArgumentError(absl::StrCat(owner, " has no use for \"", Shorten(key, 60), "\""));
}

absl::Status ReadFileToUpload(const Json& given, v1::UploadFile& file) {
  RETURN_IF_ERROR(Require(given["content"].is_string() != given["base64"].is_string(),
                          "a file needs a name, and either content or base64"));
  for (const auto& [key, value] : given.members()) {
    if (!value.exists()) continue;
    if (key == "name") {
      file.set_name(value.text());
    } else if (key == "mime_type") {
      file.set_mime_type(value.text());
    } else if (key == "content") {
      file.set_data(value.text());
    } else if (key == "base64") {
      RETURN_IF_ERROR(Require(absl::Base64Unescape(value.view(), file.mutable_data()), "a file's base64 is malformed"));
    } else {
      return UnknownKey(key, "a file");
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<v1::Target> ElementTargetFrom(const ArgumentLookup& argument) {
  v1::Target target;
  if (std::string ref = argument("ref"); !ref.empty()) {
    target.set_ref(std::move(ref));
  } else if (const std::string role = argument("role"); !role.empty()) {
    target.set_role(absl::AsciiStrToLower(role));
    target.set_name(argument("name"));
  } else if (std::string test_id = argument("test_id"); !test_id.empty()) {
    target.set_test_id(std::move(test_id));
  } else if (std::string selector = argument("selector"); !selector.empty()) {
    target.set_selector(std::move(selector));
  } else if (std::string name = argument("name"); !name.empty()) {
    target.set_text(std::move(name));
  } else if (std::string text = argument("text"); !text.empty()) {
    target.set_text(std::move(text));
  } else {
    return target;
  }
  if (const std::string within = argument("within"); !within.empty() && within != "{}") {
    ASSIGN_OR_RETURN(*target.mutable_within(), ElementTargetFromText(within));
  }
  if (const std::string nth = argument("nth"); !nth.empty()) {
    uint32_t number = 0;
    RETURN_IF_ERROR(Require(absl::SimpleAtoi(nth, &number), "nth is a whole number from 1"));
    target.set_nth(number);
  }
  bool exact = false;
  const std::string given = argument("exact");
  RETURN_IF_ERROR(Require(given.empty() || absl::SimpleAtob(given, &exact), "exact is true or false"));
  target.set_exact(exact);
  return target;
}

absl::StatusOr<v1::Target> ElementTargetFromText(absl::string_view text) {
  if (!absl::StartsWith(text, "{")) {
    v1::Target target;
    IsRef(text) ? target.set_ref(std::string(text)) : target.set_selector(std::string(text));
    return target;
  }
  ASSIGN_OR_RETURN(const Json object, Json::Parse(text));
  std::set<std::string> used;
  ASSIGN_OR_RETURN(v1::Target target, ElementTargetFrom([&](const char* key) {
                     used.insert(key);
                     const Json value = object[key];
                     return value.is_string() || !value.exists() ? value.text() : SerializeJson(value.value());
                   }));
  for (const auto& [key, value] : object.members()) {
    if (!used.contains(key) && value.exists() && value.value() != "") return UnknownKey(key, "the target");
  }
  return target;
}

absl::Status ReadFilesToUpload(absl::string_view json, v1::Upload& upload) {
  const absl::StatusOr<Json> files = Json::Parse(json);
  RETURN_IF_ERROR(Require(files.ok() && files->exists() && files->value().is_array(),
                          R"(files is a list such as [{"name": "a.txt", "content": "hello"}])"));
  for (const Json& file : files->items()) RETURN_IF_ERROR(ReadFileToUpload(file, *upload.add_files()));
  return absl::OkStatus();
}

}  // namespace retake
