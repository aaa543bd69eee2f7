#include "flow/import/fields.h"

#include <cmath>

#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>

#include "base/text.h"
#include "harness/actions/vocabulary.h"

namespace retake::import {

double Fields::NumberIn(const Json& value, absl::string_view name) {
  double number = value.number();
  if ((value.value().is_number() || absl::SimpleAtod(value.view(), &number)) && std::isfinite(number)) return number;
  Fail(value.exists() ? absl::StrCat(name, " is not a number: ", Shorten(SerializeJson(value.value()), 60))
                      : absl::StrCat("it has no ", name));
  return 0;
}

double Fields::Number(absl::string_view key, std::optional<double> usual) {
  return !Has(key) && usual ? *usual : NumberIn(json_[key], key);
}

bool Fields::Flag(absl::string_view key, bool usual) const {
  bool quoted = false;
  if (absl::SimpleAtob(json_[key].view(), &quoted)) return quoted;
  return json_[key].value().is_bool() ? json_[key].boolean() : usual;
}

std::string Fields::Text(absl::string_view key) {
  const Json value = json_[key];
  if (value.value().is_int64()) return SerializeJson(value.value());
  if (!value.is_string()) Fail(value.exists() ? absl::StrCat(key, " is not text") : absl::StrCat("it has no ", key));
  return value.text();
}

v1::Target Fields::Point(absl::string_view x_key, absl::string_view y_key) {
  const double x = Number(x_key);
  return make::At(x, Number(y_key));
}

v1::Target Fields::PointIn(const Json& value, absl::string_view name) {
  // A model may quote the whole list.
  std::vector<Json> pair = (value.is_string() ? Json::Parse(value.view()).value_or(value) : value).items();
  if (value["x"].exists()) pair = {value["x"], value["y"]};
  if (pair.size() == 2) return make::At(NumberIn(pair[0], name), NumberIn(pair[1], name));
  Fail(value.exists() ? absl::StrCat(name, " is not a point: ", Shorten(SerializeJson(value.value()), 60))
                      : absl::StrCat("it has no ", name));
  return {};
}

std::vector<std::string> Fields::Keys(absl::string_view key) const {
  std::vector<std::string> keys;
  if (!json_[key].view().empty()) keys = absl::StrSplit(json_[key].view(), '+');
  for (const Json& item : json_[key].items()) keys.push_back(item.text());
  return keys;
}

}  // namespace retake::import
