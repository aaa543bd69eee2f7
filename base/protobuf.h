#pragma once

#include <string>

#include <absl/time/time.h>
#include <google/protobuf/message.h>
#include <google/protobuf/timestamp.pb.h>

#include "base/status.h"

namespace retake {

// Indented JSON that ends in a newline, with the fields named as in the .proto files.
std::string ToJson(const google::protobuf::Message& message);

// Takes either spelling of a field's name, and passes over fields that it does not know.
absl::Status FromJson(absl::string_view json, google::protobuf::Message& message);

google::protobuf::Timestamp ToTimestamp(absl::Time time);
absl::Time FromTimestamp(const google::protobuf::Timestamp& timestamp);

}  // namespace retake
