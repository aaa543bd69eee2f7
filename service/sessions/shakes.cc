#include "service/sessions/shakes.h"

#include <filesystem>
#include <stop_token>

#include "base/files.h"
#include "base/text.h"
#include "flow/reader.h"
#include "replay/shake/shake.h"
#include "service/sessions/replays.h"

namespace retake {

absl::StatusOr<v1::ShakeResponse> ShakeTranscript(Registry& registry, const v1::ShakeRequest& request,
                                                  const CallerGone& gone) {
  ASSIGN_OR_RETURN(const auto recording, registry.folder().Open(request.name()));
  ASSIGN_OR_RETURN(const Registry::Reservation reservation, registry.Reserve());
  ASSIGN_OR_RETURN(const TemporaryFolder scratch, TemporaryFolder::Create("retake-shake"));
  ShakeOptions options{
      .session = reservation.options,
      .faults = request.faults(),
      .budget = request.budget_ms() == 0 ? kDefaultShakeBudget : absl::Milliseconds(request.budget_ms()),
      .seed = request.seed(),
      .stem = scratch.path() / "run"};
  options.session.on_step_start = nullptr;
  ASSIGN_OR_RETURN(const v1::Results results, UntilCallerGoes(gone, [&](const std::stop_token& stop) {
                     options.stop = stop;
                     return ShakeRecording(recording, options);
                   }));

  v1::ShakeResponse response;
  *response.mutable_coverage() = results.runs(0).coverage();
  for (const v1::RunResult& run : results.runs()) {
    if (!run.has_finding()) continue;
    const std::filesystem::path kept = registry.folder().PathFor(TranscriptFolder::NewSessionId());
    std::error_code failure;
    std::filesystem::copy_file(scratch.path() / run.transcript_path(), kept, failure);
    if (failure) return absl::ResourceExhaustedError("a finding's transcript cannot be kept: " + failure.message());
    ASSIGN_OR_RETURN(const std::string flow, ReadFile(scratch.path() / run.finding().flow_path(), kMaxFlowSize));
    v1::Race& race = *response.add_races();
    race.set_sentence(run.finding().sentence());
    race.set_name(kept.filename());
    race.set_flow(ValidUtf8(flow));
  }
  return response;
}

}  // namespace retake
