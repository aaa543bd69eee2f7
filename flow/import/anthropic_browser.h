#pragma once

#include <map>
#include <string>
#include <utility>

#include "flow/import/conversation.h"
#include "flow/import/fields.h"
#include "flow/import/run_builder.h"

namespace retake::import {

// Converts the calls of Anthropic's browser toolset, in their order. A ref means nothing outside its run, so it
// becomes the role and the name that an earlier result gave it.
class AnthropicBrowser {
 public:
  explicit AnthropicBrowser(RunBuilder& run) : run_(run) {}

  void Convert(const Call& call);

 private:
  void AddAction(const Call& call, Fields& input);
  void AddTabAction(const Call& call, Fields& input);
  void UseNamedTab(const std::string& id, Fields& input);
  v1::Target TargetIn(Fields& input, absl::string_view key = "target");
  void LearnRefs(absl::string_view answer);
  void LearnTabs(const Json& tabs);

  RunBuilder& run_;
  // By the tab's id and the ref.
  std::map<std::pair<std::string, std::string>, v1::Target> refs_;
  // The tab of a call that names none. Empty until the file has named one.
  std::string active_tab_;
  // That of the call that is being converted.
  std::string tab_;
};

}  // namespace retake::import
