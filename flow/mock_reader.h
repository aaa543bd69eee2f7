#pragma once

#include "flow/fields.h"

namespace retake::yaml {

// Reads and checks one mock. Its body may be given by any of kMockBodyKeys, which also give it a Content-Type.
absl::Status ReadMock(const Node& node, FieldReader& fields, v1::Mock& mock);

}  // namespace retake::yaml
