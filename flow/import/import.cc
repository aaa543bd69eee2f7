#include "flow/import/import.h"

#include <algorithm>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>
#include <absl/strings/strip.h>
#include <boost/locale/utf.hpp>

#include "base/files.h"
#include "base/text.h"
#include "flow/import/assemble.h"
#include "flow/import/formats.h"

namespace retake {
namespace import {
namespace {

void ReadJsonRun(const std::vector<Located>& documents, const std::filesystem::path& folder, RunBuilder& run) {
  const std::vector<Located> rows = RowsOf(documents);
  if (IsDevToolsRecording(documents[0].json)) {
    ReadDevToolsRecording(documents[0], run);
  } else if (const std::vector<Located> history = RowsOf(documents, "history"); IsBrowserUseHistory(history)) {
    ReadBrowserUseHistory(history, folder, run);
  } else if (IsPlaywrightTrace(rows)) {
    ReadPlaywrightTrace({rows}, run);
  } else if (const std::vector<Located> messages = RowsOf(documents, "messages"); IsUiMessages(messages)) {
    ConvertConversation(ReadUiMessages(messages), run);
  } else {
    ConvertConversation(ReadJsonConversation(documents), run);
  }
}

// What is inside a Markdown code fence, if that is all of the text. The lines keep their numbers.
absl::string_view WithoutFence(absl::string_view text) {
  absl::string_view inside = absl::StripTrailingAsciiWhitespace(text);
  if (!absl::ConsumePrefix(&inside, "```") || !absl::ConsumeSuffix(&inside, "```")) return text;
  return absl::ClippedSubstr(inside, inside.find('\n'));
}

// It makes no copy, since a run's file may be very large.
bool IsWhollyUtf8(absl::string_view bytes) {
  namespace utf = boost::locale::utf;
  for (const char* next = bytes.begin(); next != bytes.end();) {
    if (!utf::is_valid_codepoint(utf::utf_traits<char>::decode(next, bytes.end()))) return false;
  }
  return true;
}

absl::Status ReadRun(absl::string_view content, const std::filesystem::path& folder, RunBuilder& run) {
  if (absl::StartsWith(content, "PK\x03\x04") || absl::StartsWith(content, "PK\x05\x06")) {
    return ReadPlaywrightArchive(content, run);
  }
  absl::ConsumePrefix(&content, "\xEF\xBB\xBF");
  if (absl::StrContains(content, '\0') || !IsWhollyUtf8(content)) {
    return absl::InvalidArgumentError("it is neither UTF-8 text nor a zip file. If it is text, save it as UTF-8");
  }
  content = WithoutFence(content);
  const absl::string_view start = absl::StripLeadingAsciiWhitespace(content);
  if (start.empty()) return absl::InvalidArgumentError("it is empty, so it has no browser step");
  const bool is_json = start[0] == '{' || start[0] == '[';
  if (HasMarkdownSections(content) || (!is_json && absl::StrContains(content, "<browser_action"))) {
    ConvertConversation(ReadMarkdown(content), run);
    return absl::OkStatus();
  }
  if (!is_json) {
    return absl::InvalidArgumentError(
        absl::StrCat("found no browser step: it has no <browser_action> tag, and JSON cannot begin with \"",
                     Shorten(start.substr(0, start.find_first_of("\r\n")), 30), "\""));
  }
  ASSIGN_OR_RETURN(const JsonDocuments json, ReadJsonDocuments(content));
  ReadJsonRun(json.documents, folder, run);
  if (!json.torn_place.empty()) run.Omit(json.torn_place, "an entry that is cut short");
  return absl::OkStatus();
}

bool IsSeenPicture(const std::filesystem::path& path) {
  const std::string stem = path.stem().string();
  const std::filesystem::path ending = path.extension();
  return stem.size() >= 3 && std::ranges::all_of(stem, absl::ascii_isdigit) &&
         (ending == ".png" || ending == ".jpg" || ending == ".webp");
}

}  // namespace
}  // namespace import

absl::StatusOr<ImportedRun> ImportRun(const std::filesystem::path& file, const ImportOptions& options) {
  ASSIGN_OR_RETURN(const std::string content, ReadFile(file, kMaxImportSize));
  import::RunBuilder run(options.viewport);
  RETURN_IF_ERROR(WithContext(import::ReadRun(content, file.parent_path(), run), file.string()));
  absl::StatusOr<ImportedRun> imported = import::Assemble(std::move(run).Finish(), file.filename().string(), options);
  RETURN_IF_ERROR(WithContext(imported.status(), file.string()));
  return imported;
}

absl::Status WriteSeenPictures(const ImportedRun& run, const std::filesystem::path& folder) {
  std::error_code no_folder;
  for (const auto& entry : std::filesystem::directory_iterator(folder, no_folder)) {
    if (import::IsSeenPicture(entry.path()) && std::remove(entry.path().c_str()) != 0) {
      return ErrnoStatus(entry.path().string());
    }
  }
  for (const auto& [step, picture] : run.pictures) {
    RETURN_IF_ERROR(WriteFile(folder / absl::StrFormat("%03d.%s", step, picture.extension), picture.data));
  }
  return absl::OkStatus();
}

}  // namespace retake
