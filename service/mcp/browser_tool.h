#pragma once

#include <map>

#include "base/json.h"
#include "service/sessions/conversation.h"

namespace retake::mcp {

// The tool browser_action, in MCP's terms. Not thread-safe.
class BrowserTool {
 public:
  struct Options {
    // For every launch.
    v1::Settings settings;
    v1::PictureOptions picture;
    // By name, the secrets that the model may type.
    std::map<std::string, std::string> secrets;
  };

  BrowserTool(Registry& registry, Options options);

  // Its entry in the answer to tools/list.
  static JsonObject Definition(const Options& options);

  // The answer to tools/call. A refusal is an answer too, so that the model can mend its call.
  JsonObject Call(const Json& arguments);

  void Close(absl::string_view reason) { conversation_.End(reason); }

 private:
  Options options_;
  Conversation conversation_;
};

}  // namespace retake::mcp
