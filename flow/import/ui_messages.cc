// ui_messages.json: the rows that Cline, Roo Code and Kilo Code show in their chat panel.

#include <algorithm>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>

#include "flow/import/formats.h"
#include "harness/actions/browser_action_syntax.h"
#include "harness/actions/vocabulary.h"

namespace retake::import {
namespace {

class UiMessageReader {
 public:
  Conversation Finish() && {
    conversation_.last_words = std::move(words_);
    return std::move(conversation_);
  }

  void Read(const Located& row) {
    if (row.json["partial"].boolean()) return;
    const std::string kind = FirstOf(row.json, {row.json["type"].view(), "say", "ask"}).text();
    const absl::string_view text = row.json["text"].view();
    if (std::exchange(is_first_, false) && (kind == "text" || kind == "task")) {
      conversation_.task = std::string(text);
    } else if (kind == "text" || kind == "reasoning" || kind == "completion_result") {
      words_.append(text.data(), text.size()).push_back('\n');
    } else if (kind == "api_req_started") {
      words_.clear();
      conversation_.looks_like_roo = conversation_.looks_like_roo || absl::StrContains(text, "<slug>");
    } else if (kind == "browser_action_launch") {
      Add({.arguments = ObjectOf({{"action", "launch"}, {"url", std::string(text)}}), .place = row.place});
      just_launched_ = true;
    } else if (kind == "browser_action") {
      ReadAction(text, row.place);
    } else if (kind == "browser_action_result" && !text.empty()) {
      ReadResult(Json::Parse(text).value_or(Json()));
    }
  }

 private:
  void Add(Call call) {
    call.tool = Tool::kBrowserAction;
    call.words = std::exchange(words_, "");
    conversation_.calls.push_back(std::move(call));
  }

  void ReadAction(absl::string_view text, const std::string& place) {
    const bool follows_launch = std::exchange(just_launched_, false);
    const absl::StatusOr<Json> json = Json::Parse(text);
    absl::StatusOr<BrowserActionArguments> arguments = json.ok() ? ArgumentsFromJson(*json) : json.status();
    if (!arguments.ok()) return Add({.place = place, .fault = std::string(arguments.status().message())});
    const bool repeats_launch = follows_launch && (*arguments)["action"] == "launch";
    const auto executed = arguments->find("executedcoordinate");
    if (repeats_launch || executed != arguments->end()) conversation_.looks_like_roo = true;
    if (executed != arguments->end() && !executed->second.empty()) (*arguments)["coordinate"] = executed->second;
    if (!repeats_launch) Add({.arguments = ObjectOf(*arguments), .place = place});
  }

  void ReadResult(const Json& result) {
    just_launched_ = false;
    const absl::StatusOr<v1::Size> size =
        make::SizeOf(result["viewportWidth"].number(), result["viewportHeight"].number());
    if (size.ok() && !conversation_.screen) conversation_.screen = *size;
    if (!conversation_.calls.empty() && result["screenshot"].exists()) {
      conversation_.calls.back().picture = PictureFromBase64(result["screenshot"].view());
    }
  }

  Conversation conversation_;
  std::string words_;
  bool is_first_ = true;
  bool just_launched_ = false;
};

}  // namespace

bool IsUiMessages(const std::vector<Located>& rows) {
  return std::ranges::any_of(rows, [](const Located& row) { return FirstOf(row.json, {"say", "ask"}).is_string(); });
}

Conversation ReadUiMessages(const std::vector<Located>& rows) {
  UiMessageReader reader;
  for (const Located& row : rows) reader.Read(row);
  return std::move(reader).Finish();
}

}  // namespace retake::import
