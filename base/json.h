#pragma once

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include <absl/strings/string_view.h>
#include <boost/json/value.hpp>

#include "base/status.h"

namespace retake {

using JsonArray = boost::json::array;
using JsonObject = boost::json::object;

// A read-only place in a JSON document, which it keeps alive. What is missing, or of another type, reads as empty,
// zero or false, as CDP's optional fields do.
class Json {
 public:
  Json() = default;

  // A lone surrogate, which a page can log and UTF-8 cannot hold, becomes U+FFFD.
  static absl::StatusOr<Json> Parse(absl::string_view text);

  Json operator[](absl::string_view key) const;

  bool exists() const { return value_ != nullptr && !value_->is_null(); }
  bool is_string() const { return value_ != nullptr && value_->is_string(); }
  // Valid while this or another place in the document lives.
  absl::string_view view() const;
  std::string text() const { return std::string(view()); }
  // What a string holds in base64.
  std::string bytes() const;
  double number() const;
  int64_t integer() const { return static_cast<int64_t>(number()); }
  bool boolean() const { return value_ != nullptr && value_->is_bool() && value_->get_bool(); }
  std::vector<Json> items() const;
  std::vector<std::pair<std::string, Json>> members() const;

  const boost::json::value& value() const;

 private:
  Json(std::shared_ptr<const boost::json::value> document, const boost::json::value* value)
      : document_(std::move(document)), value_(value) {}

  std::shared_ptr<const boost::json::value> document_;
  const boost::json::value* value_ = nullptr;
};

// JSON text, which is also a JavaScript literal.
std::string SerializeJson(const boost::json::value& value);

// The JavaScript expression that calls `function` with these arguments.
std::string CallExpression(absl::string_view function, const JsonArray& arguments);

}  // namespace retake
