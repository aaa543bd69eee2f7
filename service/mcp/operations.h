#pragma once

// The operations of the tool `recording`. Each has a row in the table of recording_tool.cc.

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "recorder/recording.h"
#include "service/mcp/browser_tool.h"

namespace retake::mcp {

// One call. Its arguments have the types that the schema says, and those that its row needs are there.
struct OperationCall {
  // The transcript that the call names, or else the latest session's, or else the newest.
  absl::StatusOr<std::string> RecordingName() const;
  absl::StatusOr<std::shared_ptr<const Recording>> OpenRecording() const;
  // The values of the secrets in `secret_names`.
  absl::StatusOr<std::vector<std::string>> Secrets() const;
  // Zero if it is absent.
  uint32_t Number(const char* name) const { return static_cast<uint32_t>(arguments[name].integer()); }

  Registry& registry;
  BrowserTool& browser;
  const ToolOptions& options;
  Json arguments;
  const CallerGone& gone;
};

// An answer that is this text, cut to what a model can take, and then each warning.
JsonObject TextAnswer(absl::string_view text, const std::vector<std::string>& warnings = {});

// asking.cc
absl::StatusOr<JsonObject> ListRecordings(const OperationCall& call);
absl::StatusOr<JsonObject> InspectRecording(const OperationCall& call);
absl::StatusOr<JsonObject> EvaluateInRecording(const OperationCall& call);
absl::StatusOr<JsonObject> OutlineRecording(const OperationCall& call);
absl::StatusOr<JsonObject> ShowRequest(const OperationCall& call);
absl::StatusOr<JsonObject> FetchDownload(const OperationCall& call);

// rerunning.cc
absl::StatusOr<JsonObject> TakeOverRecording(const OperationCall& call);
absl::StatusOr<JsonObject> MinimizeRecording(const OperationCall& call);
absl::StatusOr<JsonObject> FindRaces(const OperationCall& call);

// flows.cc
absl::StatusOr<JsonObject> SaveFlow(const OperationCall& call);
absl::StatusOr<JsonObject> CheckFlow(const OperationCall& call);

}  // namespace retake::mcp
