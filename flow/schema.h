#pragma once

#include <string>

namespace retake {

// A JSON Schema (draft 7) for flows, retake.yaml and included files, made from the tables and messages that the reader
// follows. It has each key in its usual spelling alone.
std::string FlowSchema();

}  // namespace retake
