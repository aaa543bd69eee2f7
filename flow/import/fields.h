#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/json.h"
#include "retake/v1/action.pb.h"

namespace retake::import {

// Reads the arguments of a step. One that is missing or malformed reads as zero or empty, and leaves its error in
// status(), so that a converter can be written as if all were well.
class Fields {
 public:
  explicit Fields(Json json) : json_(std::move(json)) {}

  Json operator[](absl::string_view key) const { return json_[key]; }
  bool Has(absl::string_view key) const { return json_[key].exists(); }

  // Models sometimes quote numbers and flags, and leave text bare. Both are accepted.
  double Number(absl::string_view key, std::optional<double> usual = std::nullopt);
  bool Flag(absl::string_view key, bool usual) const;
  std::string Text(absl::string_view key);

  // The point in two members.
  v1::Target Point(absl::string_view x_key, absl::string_view y_key);
  // The point in a value, as [x, y] or {x, y}. `name` is for the error.
  v1::Target PointIn(const Json& value, absl::string_view name);

  // Key names, from a list or from one text that joins them with "+". None if the member is absent.
  std::vector<std::string> Keys(absl::string_view key) const;

  // The value, or else an empty one, with the error kept.
  template <typename T>
  T Take(absl::StatusOr<T> result) {
    status_.Update(result.status());
    return result.ok() ? *std::move(result) : T();
  }

  void Fail(absl::string_view reason) { status_.Update(absl::InvalidArgumentError(reason)); }

  // The first error.
  const absl::Status& status() const { return status_; }

 private:
  double NumberIn(const Json& value, absl::string_view name);

  Json json_;
  absl::Status status_;
};

}  // namespace retake::import
