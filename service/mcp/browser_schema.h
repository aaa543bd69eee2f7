#pragma once

#include "service/mcp/tool.h"

namespace retake::mcp {

// The entry of browser_action in the answer to tools/list. Its actions come from harness/actions/table.h.
JsonObject BrowserToolDefinition(const ToolOptions& options);

}  // namespace retake::mcp
