#pragma once

// The reader of each format. Each lives in the file that is named after it.

#include <filesystem>
#include <vector>

#include "flow/import/conversation.h"
#include "flow/import/json_documents.h"
#include "flow/import/run_builder.h"
#include "flow/import/zip_archive.h"

namespace retake::import {

// Files that hold a model's tool calls.

Conversation ReadJsonConversation(const std::vector<Located>& documents);

bool IsUiMessages(const std::vector<Located>& rows);
Conversation ReadUiMessages(const std::vector<Located>& rows);

bool HasMarkdownSections(absl::string_view text);
// Text with no sections is taken to be all the assistant's.
Conversation ReadMarkdown(absl::string_view text);

// What those calls mean.

void ConvertConversation(const Conversation& conversation, RunBuilder& run);

// Gives the run its format and viewport. Returns whether a scroll moves one viewport, rather than 600 px.
bool PrepareBrowserActions(const Conversation& conversation, RunBuilder& run);
void ConvertBrowserAction(const Call& call, bool scrolls_by_viewport, RunBuilder& run);
void ConvertAnthropicCall(const Call& call, RunBuilder& run);
// The actions that Anthropic's computer and browser tools spell alike: those with no place.
void AddAnthropicKeyOrLook(absl::string_view name, Fields& input, RunBuilder& run);
// What Chromium on Linux scrolls for one notch of the wheel.
inline constexpr double kPixelsPerNotch = 120;
void ConvertOpenAiCall(const Call& call, RunBuilder& run);
void ConvertGeminiCall(const Call& call, RunBuilder& run);

// Files that hold steps.

bool IsBrowserUseHistory(const std::vector<Located>& rows);
// Screenshots that are stored apart are looked for in `folder`.
void ReadBrowserUseHistory(const std::vector<Located>& rows, const std::filesystem::path& folder, RunBuilder& run);

bool IsDevToolsRecording(const Json& document);
void ReadDevToolsRecording(const Located& document, RunBuilder& run);

bool IsPlaywrightTrace(const std::vector<Located>& rows);
// The files of one browser context.
struct PlaywrightTrace {
  const std::vector<Located>& rows;
  // Those of its *.network file.
  std::vector<Located> network;
  // Has the pictures and the responses' bodies. May be null.
  ZipArchive* archive = nullptr;
};
void ReadPlaywrightTrace(const PlaywrightTrace& trace, RunBuilder& run);
absl::Status ReadPlaywrightArchive(absl::string_view zip, RunBuilder& run);

}  // namespace retake::import
