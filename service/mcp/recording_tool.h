#pragma once

#include "service/mcp/browser_tool.h"

namespace retake::mcp {

inline constexpr char kRecordingTool[] = "recording";

// The entry of the tool `recording` in the answer to tools/list. It asks past runs, and makes tests of them.
JsonObject RecordingToolDefinition(const ToolOptions& options);

// Its answer to tools/call. A long operation stops once the caller has `gone`.
JsonObject CallRecordingTool(Registry& registry, BrowserTool& browser, const ToolOptions& options,
                             const Json& arguments, const CallerGone& gone);

}  // namespace retake::mcp
