#include "harness/actions/table.h"
#include "recorder/format.h"
#include "replay/trace.h"
#include "tests/fuzz/input.h"

namespace retake {
namespace {

void Use(absl::string_view bytes) {
  const auto recording = Recording::Open(AsFile(bytes));
  if (!recording.ok()) return;
  (*recording)->Caveat();
  TraceJson(**recording);
  for (const v1::Step& step : (*recording)->steps()) (*recording)->ReadBlob(step.screenshot().blob_id()).IgnoreError();
}

}  // namespace

void FuzzTranscript(absl::string_view input) {
  Use(input);
  // A stranger can compute checksums, which a fuzzer would never find.
  v1::Transcript transcript;
  if (!transcript.ParseFromArray(input.data(), static_cast<int>(input.size()))) return;
  std::string signed_bytes;
  for (v1::Record& record : *transcript.mutable_records()) {
    record.clear_checksum();
    signed_bytes += EncodeRecord(record);
  }
  Use(signed_bytes);
}

}  // namespace retake

FUZZ_WITH(retake::FuzzTranscript)
