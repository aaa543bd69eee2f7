#include "flow/import/conversation.h"

#include <algorithm>
#include <array>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>

#include "harness/actions/browser_action_syntax.h"
#include "harness/actions/vocabulary.h"

namespace retake::import {
namespace {

// What Cline, its relatives and Anthropic's toolsets answer to a call that they did not run.
constexpr std::array<std::pair<absl::string_view, absl::string_view>, 3> kRefusals = {{
    {"The user denied this operation", "the user denied it"},
    {"Not executed: an earlier ", "it never ran, since an earlier call of its turn failed"},
    {"Browser is not launched", "it failed, since the agent's browser was not open"},
}};
constexpr absl::string_view kOneToolOnly = "was not executed because a tool has already been used";

// The same for equal values, however their members are ordered and their numbers spelled.
std::string Canonical(const Json& json) {
  if (json.value().is_number()) return absl::StrCat(json.number());
  if (json.value().is_primitive()) return SerializeJson(json.value());
  std::vector<std::string> parts;
  for (const auto& [key, value] : json.members()) {
    if (value.exists()) parts.push_back(absl::StrCat(key, ":", Canonical(value)));
  }
  std::ranges::sort(parts);
  for (const Json& item : json.items()) parts.push_back(Canonical(item));
  return absl::StrCat("(", absl::StrJoin(parts, ","), ")");
}

// What lies between the first `open` and the next `close`. Empty if either is missing.
absl::string_view Between(absl::string_view text, absl::string_view open, absl::string_view close) {
  const size_t begin = text.find(open);
  if (begin == absl::string_view::npos) return "";
  text.remove_prefix(begin + open.size());
  return absl::StrContains(text, close) ? text.substr(0, text.find(close)) : "";
}

}  // namespace

Json ObjectOf(const std::map<std::string, std::string, std::less<>>& members) {
  JsonObject object;
  for (const auto& [key, value] : members) object[key] = value;
  return Json::Parse(SerializeJson(object)).value_or(Json());
}

Conversation ConversationBuilder::Finish() && {
  const absl::string_view result = Between(words_, "<result>", "</result>");
  conversation_.last_words = result.empty() ? words_ : std::string(result);
  return std::move(conversation_);
}

void ConversationBuilder::BeginHistory() {
  repeat_from_ = 0;
  repeat_to_ = signatures_.size();
}

void ConversationBuilder::EndHistory() { repeat_to_ = 0; }

void ConversationBuilder::BeginAssistantTurn() {
  if (!std::exchange(in_user_turn_, false)) return;
  turn_.clear();
  words_.clear();
}

void ConversationBuilder::BeginUserTurn() {
  if (std::exchange(in_user_turn_, true)) return;
  results_ = 0;
  subject_ = turn_.empty() ? std::nullopt : std::optional(turn_.front());
}

void ConversationBuilder::AssistantWords(absl::string_view text) {
  BeginAssistantTurn();
  if (!text.empty())
    absl::StrAppend(&words_, absl::StrReplaceAll(text, {{"<thinking>", ""}, {"</thinking>", ""}}), "\n");
}

void ConversationBuilder::AssistantText(absl::string_view text, absl::string_view place, size_t first_line) {
  size_t done = 0;
  size_t counted = 0;
  size_t line = first_line;
  for (const BrowserActionTag& tag : FindBrowserActionTags(text)) {
    AssistantWords(text.substr(done, tag.begin - done));
    line += std::ranges::count(text.substr(counted, tag.begin - counted), '\n');
    counted = tag.begin;
    done = tag.end;
    if (!absl::StartsWith(text.substr(tag.begin), "<browser_action>")) conversation_.looks_like_bor = true;
    AssistantCall({.tool = Tool::kBrowserAction,
                   .name = "browser_action",
                   .arguments = tag.arguments.ok() ? ObjectOf(*tag.arguments) : Json(),
                   .place = first_line > 0 ? absl::StrCat("line ", line) : std::string(place),
                   .fault = std::string(tag.arguments.status().message())});
  }
  AssistantWords(absl::StripAsciiWhitespace(text.substr(done)));
}

std::optional<size_t> ConversationBuilder::FindRepeated(const std::string& signature, bool has_id) {
  for (size_t at = repeat_from_; at < repeat_to_; ++at) {
    if (signatures_[at] != signature) continue;
    repeat_from_ = at + 1;
    return at;
  }
  // A streamed response gives a call in several events.
  if (has_id && !turn_.empty() && signatures_[turn_.back()] == signature) return turn_.back();
  return std::nullopt;
}

void ConversationBuilder::AssistantCall(Call call) {
  BeginAssistantTurn();
  call.words = std::exchange(words_, "");
  std::string signature = absl::StrCat(call.id, " ", call.name, Canonical(call.arguments));
  const std::optional<size_t> repeated = FindRepeated(signature, !call.id.empty());
  turn_.push_back(repeated.value_or(signatures_.size()));
  if (repeated) return;
  signatures_.push_back(std::move(signature));
  conversation_.calls.push_back(std::move(call));
}

void ConversationBuilder::BeginResult(absl::string_view id) {
  BeginUserTurn();
  const auto named = std::ranges::find_if(turn_, [&](size_t at) { return conversation_.calls[at].id == id; });
  if (!id.empty() && named != turn_.end()) {
    subject_ = *named;
  } else if (results_ < turn_.size()) {
    subject_ = turn_[results_];
  }
  ++results_;
}

void ConversationBuilder::Prompt(absl::string_view text) {
  if (absl::StrContains(text, "<slug>")) conversation_.looks_like_roo = true;
  const absl::string_view size = Between(text, "browser window has a resolution of **", "**");
  const size_t cross = size.find('x');
  double width = 0;
  double height = 0;
  if (!absl::SimpleAtod(size.substr(0, cross), &width) || !absl::SimpleAtod(size.substr(cross + 1), &height)) return;
  if (const absl::StatusOr<v1::Size> screen = make::SizeOf(width, height); screen.ok()) conversation_.screen = *screen;
}

void ConversationBuilder::UserText(absl::string_view text) {
  BeginUserTurn();
  Prompt(text);
  if (conversation_.task.empty() && conversation_.calls.empty()) {
    const absl::string_view tagged = Between(text, "<task>", "</task>");
    const absl::string_view task = absl::StripAsciiWhitespace(tagged.empty() ? text : tagged);
    if (!absl::StrContains(task, "<browser_action")) conversation_.task = std::string(task);
  }
  if (!subject_) return;
  // A log of requests repeats each result.
  if (Call& call = conversation_.calls[*subject_];
      call.tool == Tool::kAnthropicBrowser && !absl::StrContains(call.answer, text))
    absl::StrAppend(&call.answer, text, "\n");
  for (const auto& [sign, fault] : kRefusals) {
    if (absl::StrContains(text, sign)) conversation_.calls[*subject_].fault = std::string(fault);
  }
  for (size_t later = 1; later < turn_.size() && absl::StrContains(text, kOneToolOnly); ++later) {
    conversation_.calls[turn_[later]].fault = "it never ran, since only one tool may be used in a message";
  }
}

void ConversationBuilder::UserPicture(absl::string_view base64) {
  BeginUserTurn();
  if (!subject_ && !conversation_.calls.empty()) return;
  // A picture outside any result follows all the calls of the turn.
  if (subject_ && results_ == 0 && conversation_.calls[turn_.back()].fault.empty()) subject_ = turn_.back();
  std::optional<Picture>& picture = subject_ ? conversation_.calls[*subject_].picture : conversation_.first_picture;
  if (!picture) picture = PictureFromBase64(base64);
}

void ConversationBuilder::UserTabs(const Json& tabs) {
  if (subject_) conversation_.calls[*subject_].tabs = tabs;
  for (const Json& tab : tabs.items()) {
    if (tab["active"].boolean()) UserUrl(tab["url"].view());
  }
}

void ConversationBuilder::UserUrl(absl::string_view url) {
  if (subject_ && !url.empty()) conversation_.calls[*subject_].url = std::string(url);
}

}  // namespace retake::import
