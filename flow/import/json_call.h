#pragma once

#include <optional>

#include "flow/import/conversation.h"
#include "flow/import/json_documents.h"

namespace retake::import {

// The tool call that an object is, in any API's envelope or in none.
std::optional<Call> CallIn(const Located& node);

}  // namespace retake::import
