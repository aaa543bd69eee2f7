#include "check/tape.h"

#include <algorithm>
#include <set>

#include "check/manifest.h"
#include "harness/network/url.h"
#include "recorder/transcript_writer.h"

namespace retake {

bool HasGoldenTape(const Flow& flow) { return !flow.taped_urls.empty() && flow.responses.empty(); }

bool IsCurrent(const v1::GoldenTape& tape, const Flow& flow) {
  std::error_code ignored;
  return std::ranges::is_permutation(tape.urls(), flow.taped_urls) &&
         std::filesystem::is_regular_file(GoldenFolder(flow.path) / tape.file(), ignored);
}

absl::Status PlayTape(const v1::GoldenTape& tape, const Flow& flow, FlowPlan& plan) {
  NetworkOptions& network = plan.session.network;
  ASSIGN_OR_RETURN(network.tape, Recording::Open(GoldenFolder(flow.path) / tape.file()));
  RETURN_IF_ERROR(network.tape->fault());
  network.taped_globs = flow.taped_urls;
  const std::string origin(OriginOf(plan.base_url));
  if (!origin.empty() && !tape.origin().empty() && origin != tape.origin()) {
    network.tape_origin = tape.origin();
    network.moved_origin = origin;
  }
  return absl::OkStatus();
}

absl::Status PlayAnyTape(const Flow& flow, FlowPlan& plan) {
  if (!HasGoldenTape(flow)) return absl::OkStatus();
  ASSIGN_OR_RETURN(const v1::GoldenManifest manifest, ReadManifest(GoldenFolder(flow.path)));
  for (const v1::GoldenSet& set : manifest.sets()) {
    if (IsCurrent(set.tape(), flow)) return PlayTape(set.tape(), flow, plan);
  }
  return absl::OkStatus();
}

absl::StatusOr<size_t> ExtractTape(const Recording& recording, const std::vector<std::string>& globs,
                                   const std::filesystem::path& path) {
  ASSIGN_OR_RETURN(const auto writer, TranscriptWriter::Create(path, recording.header()));
  const auto copy_blob = [&](const std::string& id) -> absl::Status {
    if (id.empty()) return absl::OkStatus();
    ASSIGN_OR_RETURN(const std::string content, recording.ReadBlob(id));
    return writer->AddBlob(content, /*compress=*/true).status();
  };

  size_t count = 0;
  v1::Record record;
  for (const v1::Exchange& exchange : recording.exchanges()) {
    if (!MatchesAnyUrl(exchange.url(), globs)) continue;
    RETURN_IF_ERROR(copy_blob(exchange.request_body_id()));
    RETURN_IF_ERROR(copy_blob(exchange.response_body_id()));
    *record.mutable_exchange() = exchange;
    RETURN_IF_ERROR(writer->Append(record));
    ++count;
  }
  std::set<uint32_t> streams;
  for (const v1::StreamEvent& event : recording.stream_events()) {
    if (event.kind() == v1::STREAM_EVENT_KIND_CONNECT && MatchesAnyUrl(event.data(), globs))
      streams.insert(event.stream());
    if (!streams.contains(event.stream())) continue;
    RETURN_IF_ERROR(copy_blob(event.data_id()));
    *record.mutable_stream_event() = event;
    RETURN_IF_ERROR(writer->Append(record));
  }
  RETURN_IF_ERROR(writer->Finish(""));
  return count + streams.size();
}

}  // namespace retake
