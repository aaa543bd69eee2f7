
#include <utility>

#include <absl/strings/escaping.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <absl/strings/strip.h>

#include "base/text.h"
#include "harness/actions/browser_action_values.h"
#include "recorder/describe.h"
#include "recorder/request_detail.h"
#include "service/mcp/operations.h"
#include "service/sessions/archive.h"
#include "service/sessions/replays.h"

namespace retake::mcp {
namespace {

constexpr uint32_t kListedRecordings = 20;
constexpr size_t kListedRequests = 100;
constexpr size_t kMaxBodyForModel = 20'000;
constexpr size_t kMaxTextDownload = 60'000;
constexpr size_t kMaxBinaryDownload = size_t{2} << 20;

// `request` has the question. The rest comes from the call.
absl::StatusOr<JsonObject> AskRecording(const OperationCall& call, v1::InspectRequest request) {
  ASSIGN_OR_RETURN(*request.mutable_name(), call.RecordingName());
  request.set_step(call.Number("step"));
  ASSIGN_OR_RETURN(const std::vector<std::string> secrets, call.Secrets());
  request.mutable_secrets()->Assign(secrets.begin(), secrets.end());
  ASSIGN_OR_RETURN(const v1::InspectResponse answer, InspectTranscript(call.registry, request, call.gone));
  return TextAnswer(answer.text().empty() ? "Nothing was found.\n" : answer.text(),
                    {answer.warnings().begin(), answer.warnings().end()});
}

}  // namespace

absl::StatusOr<JsonObject> ListRecordings(const OperationCall& call) {
  v1::ListTranscriptsRequest request;
  request.set_page_size(kListedRecordings);
  if (!IsBlank(call.arguments["recording"]))
    request.set_page_token(absl::StrCat(absl::StripSuffix(call.arguments["recording"].view(), ".retake"), ".retake"));
  ASSIGN_OR_RETURN(const v1::ListTranscriptsResponse page, ListTranscripts(call.registry, request));
  std::string text;
  for (const v1::TranscriptSummary& one : page.transcripts()) {
    absl::StrAppend(&text, absl::StripSuffix(one.name(), ".retake"), ": ", CountOf(one.step_count(), "step"), " on ",
                    Shorten(one.url(), 100), one.running() ? " (open)" : "",
                    one.problem().empty() ? "" : absl::StrCat(" (", one.problem(), ")"), "\n");
  }
  if (!page.next_page_token().empty()) text += "For older ones, list again with the last of these as recording.\n";
  return TextAnswer(text.empty() ? "There is no recording." : text);
}

absl::StatusOr<JsonObject> InspectRecording(const OperationCall& call) { return AskRecording(call, {}); }

absl::StatusOr<JsonObject> EvaluateInRecording(const OperationCall& call) {
  v1::InspectRequest request;
  request.mutable_evaluate()->set_script(call.arguments["text"].text());
  return AskRecording(call, std::move(request));
}

absl::StatusOr<JsonObject> OutlineRecording(const OperationCall& call) {
  v1::InspectRequest request;
  request.mutable_outline()->set_search(call.arguments["text"].text());
  if (!IsBlank(call.arguments["selector"])) {
    ASSIGN_OR_RETURN(*request.mutable_outline()->mutable_target(),
                     ElementTargetFromText(call.arguments["selector"].view()));
  }
  return AskRecording(call, std::move(request));
}

absl::StatusOr<JsonObject> ShowRequest(const OperationCall& call) {
  ASSIGN_OR_RETURN(const auto recording, call.OpenRecording());
  ASSIGN_OR_RETURN(const TokenReplacer tokens, TokenReplacer::For(*recording));
  if (const uint32_t number = call.Number("number"); number != 0) {
    ASSIGN_OR_RETURN(const RequestDetail detail, DetailOfRequest(*recording, tokens, number, kMaxBodyForModel));
    return TextAnswer(RequestText(detail));
  }
  std::vector<std::string> lines;
  for (v1::Exchange exchange : recording->exchanges()) {
    tokens.ReplaceIn(exchange);
    if (absl::StrContains(exchange.url(), call.arguments["text"].view()))
      lines.push_back(absl::StrCat(exchange.number(), ". ", Describe(exchange), " in step ", exchange.step()));
  }
  if (lines.size() > kListedRequests) {
    const size_t earlier = lines.size() - kListedRequests;
    lines.erase(lines.begin() + 1, lines.begin() + static_cast<ptrdiff_t>(earlier));
    lines.front() = absl::StrCat("(", CountOf(earlier, "earlier request"), " left out: narrow the list with text)");
  }
  return TextAnswer(lines.empty() ? "No request matches." : absl::StrJoin(lines, "\n"));
}

absl::StatusOr<JsonObject> FetchDownload(const OperationCall& call) {
  ASSIGN_OR_RETURN(const auto recording, call.OpenRecording());
  const absl::string_view wanted = call.arguments["text"].view();
  const v1::Download* latest = nullptr;
  std::vector<std::string> names;
  for (const v1::Step& step : recording->steps()) {
    for (const v1::Download& download : step.downloads()) {
      names.push_back(Quote(download.name()));
      if (wanted.empty() || download.name() == wanted) latest = &download;
    }
  }
  if (latest == nullptr) {
    return absl::NotFoundError(names.empty() ? "the run downloaded nothing"
                                             : "the run downloaded only " + Shorten(absl::StrJoin(names, ", "), 1000));
  }
  if (!latest->problem().empty()) return absl::NotFoundError(Describe(*latest));
  ASSIGN_OR_RETURN(const std::string stored, recording->ReadBlob(latest->blob_id()));
  ASSIGN_OR_RETURN(const TokenReplacer tokens, TokenReplacer::For(*recording));
  const std::string content = tokens.Replace(stored);
  if (IsText(content)) return TextAnswer(absl::StrCat(Describe(*latest), ":\n", Shorten(content, kMaxTextDownload)));
  if (content.size() > kMaxBinaryDownload) {
    return absl::ResourceExhaustedError(
        absl::StrCat(Describe(*latest), ", is too large to send; `retake export` writes it to a file"));
  }
  const JsonObject resource{{"uri", "retake:blob/" + latest->blob_id()},
                            {"mimeType", "application/octet-stream"},
                            {"blob", absl::Base64Escape(content)}};
  return ToolResult({TextContent(Describe(*latest)), JsonObject{{"type", "resource"}, {"resource", resource}}});
}

}  // namespace retake::mcp
