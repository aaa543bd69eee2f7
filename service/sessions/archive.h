#pragma once

// What clients may read from a service's transcripts.

#include <string>

#include <absl/functional/function_ref.h>

#include "retake/v1/replay_service.pb.h"
#include "service/sessions/registry.h"

namespace retake {

absl::StatusOr<v1::ListTranscriptsResponse> ListTranscripts(const Registry& registry,
                                                            const v1::ListTranscriptsRequest& request);

// Gives `take` a transcript's bytes, a piece at a time. A record that is torn, or still being written, is left out.
absl::Status FetchTranscript(const TranscriptFolder& folder, absl::string_view name,
                             absl::FunctionRef<absl::Status(absl::string_view)> take);

absl::StatusOr<std::string> ReadBlob(const TranscriptFolder& folder, const v1::ReadBlobRequest& request);

absl::StatusOr<std::string> ReadImage(const TranscriptFolder& folder, const v1::ImageSource& source);

}  // namespace retake
