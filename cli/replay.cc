#include "replay/replay.h"

#include <iostream>

#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>
#include <absl/strings/str_join.h>

#include "base/protobuf.h"
#include "base/text.h"
#include "cli/browser_arguments.h"
#include "cli/host_arguments.h"
#include "cli/secret_arguments.h"
#include "harness/actions/table.h"
#include "harness/network/folder.h"
#include "recorder/describe.h"
#include "recorder/sharing.h"
#include "replay/verdict.h"
#include "report/report.h"

namespace retake::cli {
namespace {

void PrintReplayVerdict(const v1::RunResult& run) {
  for (const std::string& warning : run.warnings()) PrintLine(absl::StrCat("Note: ", warning));
  size_t identical = 0;
  std::vector<std::string> first_aspects;
  for (const v1::StepResult& result : run.steps()) {
    const bool same = result.outcome() == v1::OUTCOME_PASSED;
    identical += same && !result.has_comparison() ? 1 : 0;
    PrintLine(
        absl::StrFormat("%4d  %-7s  %s", result.index(), same ? "same" : "differs", Describe(result.step().action())));
    for (const v1::Difference& difference : result.differences()) {
      PrintLine(absl::StrCat("        ", AspectName(difference.aspect()), ": ", difference.summary()));
      if (result.index() == run.first_difference()) first_aspects.push_back(AspectName(difference.aspect()));
    }
    if (!result.within_noise().empty()) PrintLine("        within noise, since " + result.within_noise());
    for (const v1::Event& event : result.step().events()) {
      const bool is_caveat = event.kind() == v1::EVENT_KIND_TAPE_NEAREST || event.kind() == v1::EVENT_KIND_NOT_HELD ||
                             event.kind() == v1::EVENT_KIND_STILL_BUSY || event.kind() == v1::EVENT_KIND_BLOCKED;
      if (is_caveat) PrintLine(absl::StrCat("        ", Describe(event)));
    }
  }
  if (run.first_difference() != 0) {
    return PrintLine(
        absl::StrCat("Diverged at step ", run.first_difference(), ": ", absl::StrJoin(first_aspects, ", ")));
  }
  if (!run.error().empty()) return;
  const size_t count = run.steps_size();
  PrintLine(absl::StrCat("Replayed ", CountOf(count, "step"), ": the same",
                         identical == count ? ", with byte-identical pictures" : ", but for noise in the pictures"));
}

class ReplayCommand : public Command {
 public:
  Usage Describe() override {
    NetworkOptions& network = options_.session.network;
    return {
        "replay", "Run a transcript again, offline, and compare every step", "retake replay run.retake --out report",
        browser_.After(
            {{.names = "FILE", .value = &file_, .help = "The transcript", .required = true},
             {"-o,--output", &output_, "Keep the new run as a transcript", "FILE"},
             {"--out", &folder_, "Write report.html, results.json and the pictures that differ here", "DIR"},
             {"--live", &options_.live, "Use the real servers instead of the tape"},
             {"--live-match", &network.live_globs, "Use the real servers for the URLs that match, such as '*.js'",
              "GLOB"},
             {"--base-url", &options_.base_url, "Move the first page's origin to this one", "URL"},
             {"--serve", &network.served_folder, "Take the live URLs of a served folder from this one", "DIR"},
             {"--fallback", &network.fallback_page, "With --serve, the page that answers a path with no file", "PAGE"},
             secrets_.argument(),
             hosts_.argument(),
             {"--ignore-write", &network.ignored_writes, "Let the writes that match differ from the tape's", "GLOB"},
             {"--exact", &options_.exact, "Count every pixel even where noise is allowed, as on the real clock"},
             {"--stop", &options_.stop_at_difference, "Stop at the first step that differs"},
             {"--json", &json_, "Print the results as JSON"}})};
  }

  absl::StatusOr<Exit> Run() override {
    ASSIGN_OR_RETURN(const auto recording, Recording::Open(file_));
    SessionOptions& session = options_.session;
    RETURN_IF_ERROR(CheckFallbackOption(session.network.served_folder, session.network.fallback_page));
    session.browser = browser_.Options().browser;
    session.clock = browser_.Options().clock;
    ASSIGN_OR_RETURN(session.given_secrets, secrets_.Values());
    ASSIGN_OR_RETURN(session.network.allowed_hosts, hosts_.Globs());
    // A results folder needs the new run's transcript, to know its tokens.
    ASSIGN_OR_RETURN(const TemporaryFolder scratch, TemporaryFolder::Create("retake-replay"));
    session.transcript = output_.empty() && !folder_.empty() ? scratch.path() / "run.retake" : output_;
    options_.draws_differences = !folder_.empty();
    if (!session.network.served_folder.empty() && session.network.live_globs.empty()) {
      session.network.live_globs = {absl::StrCat(kServedOrigin, "/*")};
    }
    absl::Status kept;
    options_.on_step = [&](v1::StepResult& result, const StepPictures& pictures) {
      if (!folder_.empty()) kept.Update(KeepPictures(result, pictures));
    };
    ASSIGN_OR_RETURN(Replayed replayed, Replay(recording, options_));
    RETURN_IF_ERROR(replayed.session->Finish());
    RETURN_IF_ERROR(kept);

    v1::Results results;
    results.set_duration_ms(replayed.result.duration_ms());
    v1::RunResult& run = *results.add_runs() = std::move(replayed.result);
    run.set_replay_command(ValidUtf8(absl::StrCat("retake replay ", ShellWord(file_.string()))));
    if (!folder_.empty()) RETURN_IF_ERROR(WriteResults(results, *recording));
    if (json_) {
      std::cout << ToJson(results);
    } else {
      PrintReplayVerdict(run);
      if (!folder_.empty()) PrintLine(absl::StrCat("Report: ", (folder_ / kReportFileName).string()));
    }
    if (!run.error().empty()) return absl::DataLossError(run.error());
    return run.outcome() == v1::OUTCOME_PASSED ? Exit::kFine : Exit::kDifferent;
  }

 private:
  absl::Status WriteResults(v1::Results results, const Recording& recorded) const {
    ASSIGN_OR_RETURN(const auto replayed, Recording::Open(options_.session.transcript));
    for (const Recording* recording : {&recorded, replayed.get()}) {
      ASSIGN_OR_RETURN(const TokenReplacer tokens, TokenReplacer::For(*recording));
      tokens.ReplaceIn(results);
    }
    RETURN_IF_ERROR(WriteFile(folder_ / "results.json", ToJson(results)));
    return WriteReport(results, folder_);
  }

  absl::Status KeepPictures(v1::StepResult& result, const StepPictures& pictures) const {
    const auto keep = [&](absl::string_view picture, const char* kind, std::string* path) {
      if (picture.empty()) return absl::OkStatus();
      *path = absl::StrFormat("%03d.%s.png", result.index(), kind);
      return WriteFile(folder_ / *path, picture);
    };
    if (result.outcome() == v1::OUTCOME_PASSED) return absl::OkStatus();
    RETURN_IF_ERROR(keep(pictures.expected, "expected", result.mutable_expected_path()));
    RETURN_IF_ERROR(keep(pictures.actual, "actual", result.mutable_actual_path()));
    return keep(pictures.difference, "difference", result.mutable_difference_path());
  }

  BrowserArguments browser_;
  HostArguments hosts_;
  SecretArguments secrets_;
  ReplayOptions options_;
  std::filesystem::path file_;
  std::filesystem::path output_;
  std::filesystem::path folder_;
  bool json_ = false;
};

const Registration<ReplayCommand> kReplayCommand;

}  // namespace
}  // namespace retake::cli
