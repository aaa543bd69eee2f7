#include <algorithm>

#include <absl/strings/str_cat.h>

#include "flow/import/anthropic_browser.h"
#include "flow/import/formats.h"

namespace retake::import {
namespace {

// The tool that the run is named after. browser_action comes last, since bare calls to type or to take a screenshot
// are taken to be its.
Tool MainTool(const Conversation& conversation) {
  for (const Tool tool :
       {Tool::kOpenAi, Tool::kAnthropicBrowser, Tool::kAnthropic, Tool::kBrowserAction, Tool::kGemini}) {
    if (std::ranges::count(conversation.calls, tool, &Call::tool) > 0) return tool;
  }
  return Tool::kOther;
}

void PrepareComputerUse(const Conversation& conversation, Tool tool, RunBuilder& run) {
  run.draft().format = absl::StrCat(tool == Tool::kOpenAi   ? "OpenAI"
                                    : tool == Tool::kGemini ? "Gemini"
                                                            : "Anthropic",
                                    tool == Tool::kAnthropicBrowser ? " browser use" : " computer use");
  tool == Tool::kGemini ? run.GuessViewport(1440, 900) : run.GuessViewport(1024, 768);
  if (conversation.screen) run.SetViewport(*conversation.screen);
  for (const Call& call : conversation.calls) {
    const bool whole_screen = call.tool == tool && call.arguments["action"].view() != "zoom" && call.name != "zoom";
    if (whole_screen && ShowsPage(call.picture)) run.SetViewport(call.picture->size);
  }
  if (ShowsPage(conversation.first_picture)) run.SetViewport(conversation.first_picture->size);
  run.Saw(conversation.first_picture);
}

// The functions that OpenAI's sample agent adds, for want of an address bar.
bool IsOpenAiFunction(const Call& call) { return call.name == "goto" || call.name == "back" || call.name == "forward"; }

}  // namespace

void ConvertConversation(const Conversation& conversation, RunBuilder& run) {
  const Tool main_tool = MainTool(conversation);
  bool scrolls_by_viewport = false;
  if (main_tool == Tool::kBrowserAction) {
    scrolls_by_viewport = PrepareBrowserActions(conversation, run);
  } else {
    PrepareComputerUse(conversation, main_tool, run);
  }
  run.draft().task = conversation.task;
  AnthropicBrowser anthropic_browser(run);

  for (const Call& call : conversation.calls) {
    Tool tool = main_tool == Tool::kOpenAi && IsOpenAiFunction(call) ? main_tool : call.tool;
    if (tool == Tool::kGemini && main_tool != tool) tool = Tool::kOther;
    if (tool == Tool::kOther) {
      std::vector<std::string>& names = run.draft().other_tools;
      if (std::ranges::count(names, call.name) == 0) names.push_back(call.name);
      continue;
    }
    run.Say(call.words);
    if (!call.fault.empty()) {
      run.Omit(call.place, absl::StrCat("a call: ", call.fault));
      continue;
    }
    if (tool == Tool::kBrowserAction) ConvertBrowserAction(call, scrolls_by_viewport, run);
    if (tool == Tool::kAnthropic) ConvertAnthropicCall(call, run);
    if (tool == Tool::kAnthropicBrowser) anthropic_browser.Convert(call);
    if (tool == Tool::kOpenAi) ConvertOpenAiCall(call, run);
    if (tool == Tool::kGemini) ConvertGeminiCall(call, run);
    const bool made_step = run.draft().steps.empty() || HasAction(run.draft().steps.back());
    run.Saw(made_step ? call.picture : std::nullopt, call.url);
  }
  run.Say(conversation.last_words);
}

}  // namespace retake::import
