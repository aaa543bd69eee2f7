#pragma once

// A model's tool calls with their results, whichever file they came from.

#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/json.h"
#include "flow/import/picture.h"

namespace retake::import {

enum class Tool { kBrowserAction, kAnthropic, kAnthropicBrowser, kOpenAi, kGemini, kOther };

struct Call {
  Tool tool = Tool::kOther;
  std::string name;
  std::string id;
  Json arguments;
  std::string place;
  // What the model said before it.
  std::string words;
  // Why it never ran, if it did not.
  std::string fault;
  // What the model saw after it, and where.
  std::optional<Picture> picture;
  std::string url;
  // It is a member of one of Anthropic's toolsets, so its name is its action.
  bool in_toolset = false;
  // For Anthropic's browser: the text of its result, and the open tabs if that lists them.
  std::string answer;
  Json tabs;
};

struct Conversation {
  std::vector<Call> calls;
  std::string task;
  std::string last_words;
  // The size of the screen, if a tool's definition, a prompt or a result gives it.
  std::optional<v1::Size> screen;
  // A picture that came before the first call.
  std::optional<Picture> first_picture;
  // Signs of which program made the browser_action calls.
  bool looks_like_bor = false;
  bool looks_like_roo = false;
};

// Hears a conversation in the order of its file. A log of requests repeats the whole history in each: every call is
// kept once.
class ConversationBuilder {
 public:
  Conversation& conversation() { return conversation_; }
  Conversation Finish() &&;

  // Calls between these two may have been heard before.
  void BeginHistory();
  void EndHistory();

  // The model's output, which may hold browser_action tags. If `first_line` is given, it places each tag.
  void AssistantText(absl::string_view text, absl::string_view place, size_t first_line = 0);
  // The model's words, in which a tag is not a call.
  void AssistantWords(absl::string_view text);
  void AssistantCall(Call call);

  // Begins the result of the call with this id, or else of the first that has none yet.
  void BeginResult(absl::string_view id);
  // What the model was told or shown, in a result or outside one.
  void UserText(absl::string_view text);
  void UserPicture(absl::string_view base64);
  void UserUrl(absl::string_view url);
  void UserTabs(const Json& tabs);
  // Text that may describe the tools.
  void Prompt(absl::string_view text);

 private:
  void BeginAssistantTurn();
  void BeginUserTurn();
  std::optional<size_t> FindRepeated(const std::string& signature, bool has_id);

  Conversation conversation_;
  // One for each call: equal if the calls are.
  std::vector<std::string> signatures_;
  // In a history, the calls that it may yet repeat.
  size_t repeat_from_ = 0;
  size_t repeat_to_ = 0;
  // The calls of the latest assistant turn, and how many results have followed it.
  std::vector<size_t> turn_;
  size_t results_ = 0;
  bool in_user_turn_ = false;
  // The call that user content is about.
  std::optional<size_t> subject_;
  std::string words_;
};

// A JSON object of these texts.
Json ObjectOf(const std::map<std::string, std::string, std::less<>>& members);

}  // namespace retake::import
