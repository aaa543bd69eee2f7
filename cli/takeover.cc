#include <algorithm>
#include <atomic>
#include <iostream>
#include <thread>

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>

#include "base/files.h"
#include "base/protobuf.h"
#include "base/text.h"
#include "cli/browser_arguments.h"
#include "harness/cdp/json.h"
#include "recorder/describe.h"
#include "replay/debug/typed_action.h"
#include "replay/replay.h"

namespace retake::cli {
namespace {

// The next line of the standard input. The session serves its browser meanwhile.
std::optional<std::string> AwaitLine(Session& session) {
  std::optional<std::string> line;
  std::atomic<bool> done = false;
  std::jthread reader([&] {
    if (std::string text; std::getline(std::cin, text)) line = std::move(text);
    done = true;
    session.Wake();
  });
  while (!done) session.Idle(absl::InfiniteFuture());
  reader.join();
  return line;
}

class Takeover : public Command {
 public:
  Usage Describe() override {
    return {"takeover", "Replay a transcript up to a step, then run the actions on the standard input, one a line",
            "echo 'click: {text: Retry}' | retake takeover run.retake --step 12 -o other.retake",
            browser_.After(
                {{.names = "FILE", .value = &file_, .help = "The transcript", .required = true},
                 {"-o,--output", &output_, "The new transcript", "FILE", /*required=*/true},
                 {"--step", &step_, "The last step to replay. Default: the last that left the browser open", "N"},
                 {"--screenshot", &screenshot_, "Keep the latest picture in this file", "PNG"},
                 {"--live", &live_, "Replay against the real servers too, which brings their state along"},
                 {"--offline", &offline_, "Go on answering from the tape, and contact no server"},
                 {"--serve", &serve_, "The folder that the run was served from", "DIR"},
                 {"--json", &json_, "Print each step, or refusal, as a line of JSON"}})};
  }

  absl::StatusOr<Exit> Run() override {
    if (live_ && offline_) return absl::InvalidArgumentError("--live and --offline exclude each other");
    if (std::error_code absent; equivalent(file_, output_, absent)) {
      return absl::InvalidArgumentError("the new transcript would replace its parent: choose another name");
    }
    ASSIGN_OR_RETURN(const auto recording, Recording::Open(file_));
    if (const std::string caveat = recording->Caveat(); !caveat.empty()) Warn(caveat);
    ASSIGN_OR_RETURN(const Replayed replayed, ReplayToStep(recording));
    ASSIGN_OR_RETURN(const bool all_taken, Converse(*replayed.session));
    RETURN_IF_ERROR(replayed.session->Finish());
    return !all_taken ? Exit::kFailed : replayed.result.first_difference() != 0 ? Exit::kDifferent : Exit::kFine;
  }

 private:
  absl::StatusOr<uint32_t> LastStep(const std::vector<v1::Step>& steps) const {
    const auto leaves_open = [](const v1::Step& step) {
      return !step.action().has_close() && !step.error().session_closed();
    };
    const int step =
        step_.value_or(static_cast<int>(steps.rend() - std::find_if(steps.rbegin(), steps.rend(), leaves_open)));
    if (step < 1 || std::cmp_greater(step, steps.size())) {
      return absl::InvalidArgumentError(absl::StrCat("there is no step ", step, " to take over at: ", file_.string(),
                                                     " has ", CountOf(steps.size(), "step")));
    }
    if (leaves_open(steps[step - 1])) return step;
    return absl::InvalidArgumentError(absl::StrCat("step ", step, " closed the browser: take over at an earlier one"));
  }

  absl::StatusOr<Replayed> ReplayToStep(const std::shared_ptr<const Recording>& recording) {
    ReplayOptions options{.session = browser_.Options(), .live = live_};
    ASSIGN_OR_RETURN(options.last_step, LastStep(recording->steps()));
    options.session.transcript = output_;
    options.session.network.may_go_live = !offline_;
    options.session.network.served_folder = serve_;
    v1::Step last;
    options.on_step = [&](v1::StepResult& result, absl::string_view, absl::string_view actual) {
      last = result.step();
      last.mutable_screenshot()->set_data(std::string(actual));
    };
    ASSIGN_OR_RETURN(Replayed replayed, Replay(recording, std::move(options)));
    if (const uint32_t step = replayed.result.first_difference(); step != 0) {
      Warn(absl::StrCat("the replay differs from step ", step, " on, so the page may not be as it was"));
    }
    if (!replayed.session->is_open())
      return absl::AbortedError("the browser closed during the replay: " + last.error().message());
    if (!offline_) replayed.session->ReachLiveServers();
    RETURN_IF_ERROR(Show(std::move(last)));
    return replayed;
  }

  // Runs each line until the input ends or the browser closes. Returns false if any was refused.
  absl::StatusOr<bool> Converse(Session& session) {
    bool all_taken = true;
    for (int number = 1; session.is_open(); ++number) {
      const std::string line(absl::StripAsciiWhitespace(AwaitLine(session).value_or("close")));
      if (line.empty() || line[0] == '#') continue;
      const absl::StatusOr<v1::Action> action = ParseTypedAction(line, viewport_);
      absl::StatusOr<v1::Step> step = action.ok() ? session.Act(*action) : action.status();
      if (step.ok()) {
        RETURN_IF_ERROR(Show(*std::move(step)));
        continue;
      }
      if (line == "close") return step.status();
      all_taken = false;
      const std::string reason = absl::StrCat("line ", number, ": ", step.status().message());
      json_ ? PrintLine(cdp::Serialize(cdp::Object{{"refusal", reason}})) : Warn(reason);
      std::cout.flush();
    }
    return all_taken;
  }

  absl::Status Show(v1::Step step) {
    viewport_ = step.viewport();
    if (!step.screenshot().data().empty()) {
      if (!screenshot_.empty()) RETURN_IF_ERROR(WriteFile(screenshot_, step.screenshot().data()));
      step.mutable_screenshot()->clear_data();
    }
    if (json_) {
      ASSIGN_OR_RETURN(const cdp::Json json, cdp::Json::Parse(ToJson(step)));
      PrintLine(cdp::Serialize(cdp::Object{{"step", json.value()}}));
    } else {
      PrintLine(absl::StrCat("Step ", step.index(), ": ", retake::Describe(step.action()), "\n", step.text(), "\n"));
    }
    std::cout.flush();
    return absl::OkStatus();
  }

  BrowserArguments browser_;
  std::filesystem::path file_;
  std::filesystem::path output_;
  std::filesystem::path screenshot_;
  std::filesystem::path serve_;
  std::optional<int> step_;
  bool live_ = false;
  bool offline_ = false;
  bool json_ = false;
  v1::Size viewport_;
};

const Registration<Takeover> kTakeover;

}  // namespace
}  // namespace retake::cli
