#include "base/json.h"

#include <absl/strings/escaping.h>
#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <boost/json/monotonic_resource.hpp>
#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>

namespace retake {
namespace {

namespace json = boost::json;

constexpr size_t kEscapeSize = 6;

// The top six bits of the code unit that `text` starts by escaping, or 0.
uint32_t SurrogateHalf(absl::string_view text) {
  uint32_t unit = 0;
  return absl::StartsWith(text, "\\u") && absl::SimpleHexAtoi(text.substr(2, 4), &unit) ? unit & 0xFC00 : 0;
}

std::string ReplaceLoneSurrogates(absl::string_view text) {
  constexpr uint32_t kHigh = 0xD800;
  constexpr uint32_t kLow = 0xDC00;
  std::string mended(text);
  for (size_t at = text.find('\\'); at != absl::string_view::npos; at = text.find('\\', at + 2)) {
    const uint32_t half = SurrogateHalf(text.substr(at));
    if (half == kHigh && SurrogateHalf(absl::ClippedSubstr(text, at + kEscapeSize)) == kLow) {
      at += kEscapeSize;
    } else if (half == kHigh || half == kLow) {
      mended.replace(at, kEscapeSize, "\\ufffd");
    }
  }
  return mended;
}

}  // namespace

absl::StatusOr<Json> Json::Parse(absl::string_view text) {
  json::parse_options options;
  options.max_depth = 512;
  json::error_code error;
  const auto parse = [&](absl::string_view source) {
    return std::make_shared<const json::value>(json::parse(
        {source.data(), source.size()}, error, json::make_shared_resource<json::monotonic_resource>(), options));
  };
  auto document = parse(text);
  if (error) document = parse(ReplaceLoneSurrogates(text));
  if (error) return absl::InvalidArgumentError(absl::StrCat("malformed JSON: ", error.message()));
  return Json(document, document.get());
}

Json Json::operator[](absl::string_view key) const {
  if (value_ == nullptr || !value_->is_object()) return {};
  return {document_, value_->get_object().if_contains({key.data(), key.size()})};
}

absl::string_view Json::view() const {
  return is_string() ? absl::string_view(value_->get_string().data(), value_->get_string().size()) : "";
}

std::string Json::bytes() const {
  std::string decoded;
  return absl::Base64Unescape(view(), &decoded) ? decoded : std::string();
}

double Json::number() const { return value_ != nullptr && value_->is_number() ? value_->to_number<double>() : 0; }

std::vector<Json> Json::items() const {
  std::vector<Json> items;
  if (value_ == nullptr || !value_->is_array()) return items;
  for (const json::value& item : value_->get_array()) items.push_back({document_, &item});
  return items;
}

std::vector<std::pair<std::string, Json>> Json::members() const {
  std::vector<std::pair<std::string, Json>> members;
  if (value_ == nullptr || !value_->is_object()) return members;
  for (const auto& member : value_->get_object()) members.emplace_back(member.key(), Json(document_, &member.value()));
  return members;
}

const json::value& Json::value() const {
  static const json::value null;
  return value_ == nullptr ? null : *value_;
}

std::string SerializeJson(const json::value& value) { return json::serialize(value); }

std::string CallExpression(absl::string_view function, const JsonArray& arguments) {
  return absl::StrCat(function, "(...", json::serialize(arguments), ")");
}

}  // namespace retake
