#include <atomic>
#include <iostream>
#include <thread>

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>

#include "base/files.h"
#include "base/json.h"
#include "base/protobuf.h"
#include "base/text.h"
#include "cli/browser_arguments.h"
#include "cli/secret_arguments.h"
#include "harness/actions/table.h"
#include "harness/network/folder.h"
#include "recorder/describe.h"
#include "replay/take_over.h"
#include "replay/typed_action.h"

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
                 {"--live", &options_.live, "Replay against the real servers too, which brings their state along"},
                 {"--offline", &options_.offline, "Go on answering from the tape, and contact no server"},
                 secrets_.argument(),
                 {"--serve", &serve_, "The folder that the run was served from", "DIR"},
                 {"--fallback", &fallback_, "With --serve, the page that answers a path with no file", "PAGE"},
                 {"--json", &json_, "Print each step, or refusal, as a line of JSON"}})};
  }

  absl::StatusOr<Exit> Run() override {
    if (std::error_code absent; equivalent(file_, output_, absent)) {
      return absl::InvalidArgumentError("the new transcript would replace its parent: choose another name");
    }
    ASSIGN_OR_RETURN(const auto recording, Recording::Open(file_));
    options_.session = browser_.Options();
    options_.session.transcript = output_;
    ASSIGN_OR_RETURN(options_.session.given_secrets, secrets_.Values());
    RETURN_IF_ERROR(CheckFallbackOption(serve_, fallback_));
    options_.session.network.served_folder = serve_;
    options_.session.network.fallback_page = fallback_;
    options_.step = step_;
    ASSIGN_OR_RETURN(TakenOver taken, TakeOverAt(recording, options_));
    const Replayed& replayed = taken.replayed;
    for (const std::string& warning : replayed.result.warnings()) Warn(warning);
    if (const uint32_t step = replayed.result.first_difference(); step != 0) {
      Warn(absl::StrCat("the replay differs from step ", step, " on, so the page may not be as it was"));
    }
    RETURN_IF_ERROR(Show(std::move(taken.step)));
    ASSIGN_OR_RETURN(const bool all_taken, Converse(*replayed.session));
    RETURN_IF_ERROR(replayed.session->Finish());
    return !all_taken ? Exit::kFailed : replayed.result.first_difference() != 0 ? Exit::kDifferent : Exit::kFine;
  }

 private:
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
      json_ ? PrintLine(SerializeJson(JsonObject{{"refusal", reason}})) : Warn(reason);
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
      ASSIGN_OR_RETURN(const Json json, Json::Parse(ToJson(step)));
      PrintLine(SerializeJson(JsonObject{{"step", json.value()}}));
    } else {
      PrintLine(absl::StrCat("Step ", step.index(), ": ", retake::Describe(step.action()), "\n", step.text(), "\n"));
    }
    std::cout.flush();
    return absl::OkStatus();
  }

  BrowserArguments browser_;
  SecretArguments secrets_;
  TakeOverOptions options_;
  std::filesystem::path file_;
  std::filesystem::path output_;
  std::filesystem::path screenshot_;
  std::filesystem::path serve_;
  std::filesystem::path fallback_;
  std::optional<int> step_;
  bool json_ = false;
  v1::Size viewport_;
};

const Registration<Takeover> kTakeover;

}  // namespace
}  // namespace retake::cli
