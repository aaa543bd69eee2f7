#pragma once

// A flow's keys are the fields of the protocol's messages, so a new field needs no code here. A field named "x_ms" has
// the key "x", and takes a time with its unit. An enum's value is written in lower case, without its prefix.

#include <map>
#include <string>
#include <vector>

#include "flow/node.h"
#include "retake/v1/action.pb.h"

namespace retake::yaml {

using Field = google::protobuf::FieldDescriptor;
using Message = google::protobuf::Message;

// A target's `name` is not among them, since a step has such a key too.
inline constexpr const char* kTargetKeys[] = {"at",     "selector", "text",  "role",   "test_id", "ref",
                                              "within", "nth",      "exact", "offset", "force",   "or"};

std::string KeyOf(const Field& field);
std::vector<std::string> KeysOf(const google::protobuf::Descriptor& type);
std::string WordOf(const google::protobuf::EnumValueDescriptor& value);

// The field that an entry's key names, or null.
const Field* FindField(const google::protobuf::Descriptor& type, const Node& entry);

absl::StatusOr<v1::Size> ReadSize(const Node& node);
absl::StatusOr<int> ReadEnum(const Node& node, const google::protobuf::EnumDescriptor& type);

// Reads the values of one flow into messages, and loads the files that they name.
class FieldReader {
 public:
  // Sets a field, or adds to a repeated one.
  absl::Status Read(const Node& node, const Field& field, Message& message);

  // Whether the entry's key is one of a target's, and if so reads it.
  absl::StatusOr<bool> ReadTargetEntry(const Node& entry, v1::Target& target);

  // The content of the file that a value names.
  absl::StatusOr<std::string> Load(const Node& path);

  // Where each mock that was read is written, by its request.
  std::map<std::string, std::string> mock_places;
  // A point written as "x,y@WxH" is scaled from that size to this one.
  v1::Size viewport;

 private:
  absl::Status ReadOne(const Node& node, const Field& field, Message& message);
  absl::Status ReadMessage(const Node& node, Message& message);
  absl::Status ReadEntries(const Node& node, Message& message);
  absl::Status ReadPoint(Node node, v1::Point& point) const;
  absl::Status ReadTarget(const Node& node, v1::Target& target);
  absl::Status ReadUpload(const Node& node, v1::UploadFile& file);
  absl::StatusOr<std::string> ReadString(const Node& node, const Field& field);
  // A style or a script, or the name of its file.
  absl::StatusOr<std::string> ReadCode(const Node& node);

  size_t loaded_ = 0;
};

}  // namespace retake::yaml
