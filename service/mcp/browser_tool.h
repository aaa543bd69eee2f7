#pragma once

#include <deque>
#include <string>

#include "service/mcp/tool.h"
#include "service/sessions/conversation.h"

namespace retake::mcp {

// The tool browser_action, in MCP's terms. Not thread-safe.
class BrowserTool {
 public:
  // `options` must outlive it.
  BrowserTool(Registry& registry, const ToolOptions& options);

  // Its entry in the answer to tools/list. Any thread may ask.
  const JsonObject& definition() const { return definition_; }

  // The answer to tools/call.
  JsonObject Call(const Json& arguments);

  // Ends the present session and goes on with this one, whose page the answer shows after `preface`.
  JsonObject Adopt(const std::string& session_id, const std::string& preface);

  // The latest session, open or not. Empty before the first.
  std::string session_id() const { return conversation_.session_id(); }

  void Close(absl::string_view reason) { conversation_.End(reason); }

 private:
  // `notes` gets a line for each argument that is let pass though the action has no use for it.
  absl::StatusOr<v1::Action> ReadAction(const Json& arguments, std::string& notes) const;
  absl::StatusOr<v1::DialogPolicy> ReadDialogPolicy(const Json& arguments) const;
  JsonObject Run(v1::Action action, bool with_picture, const std::string& preface);
  // Remembers the step's confirms and prompts as seen. Returns what the model should do about them.
  std::string NoteQuestions(const v1::Step& step);

  const ToolOptions& options_;
  const JsonObject definition_;
  Conversation conversation_;
  // The latest messages of confirms and prompts that the model has been shown.
  std::deque<std::string> seen_questions_;
  // Whether the latest of them was dismissed though the model meant to accept one that it had seen.
  bool may_accept_any_ = false;
};

}  // namespace retake::mcp
