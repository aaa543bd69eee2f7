#include "base/protobuf.h"

#include <google/protobuf/util/json_util.h>
#include <google/protobuf/util/time_util.h>

namespace retake {

namespace util = google::protobuf::util;

std::string ToJson(const google::protobuf::Message& message) {
  util::JsonPrintOptions options;
  options.add_whitespace = true;
  options.preserve_proto_field_names = true;
  std::string json;
  util::MessageToJsonString(message, &json, options);  // Only an Any of unknown type can fail.
  return json;
}

absl::Status FromJson(absl::string_view json, google::protobuf::Message& message) {
  util::JsonParseOptions options;
  options.ignore_unknown_fields = true;
  const util::Status status = util::JsonStringToMessage({json.data(), json.size()}, &message, options);
  if (status.ok()) return absl::OkStatus();
  const std::string reason = status.message().ToString();
  return absl::InvalidArgumentError(reason.substr(0, reason.find('\n')));
}

google::protobuf::Timestamp ToTimestamp(absl::Time time) {
  return util::TimeUtil::MicrosecondsToTimestamp(absl::ToUnixMicros(time));
}

absl::Time FromTimestamp(const google::protobuf::Timestamp& timestamp) {
  return absl::FromUnixSeconds(timestamp.seconds()) + absl::Nanoseconds(timestamp.nanos());
}

}  // namespace retake
