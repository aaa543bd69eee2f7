#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>
#include <absl/strings/str_join.h>

#include "base/text.h"
#include "cli/command.h"
#include "cli/stop_signals.h"
#include "cli/viewport_argument.h"
#include "flow/watch/watched_window.h"
#include "flow/writer.h"
#include "harness/actions/settings.h"
#include "harness/actions/table.h"
#include "harness/chromium/visible.h"
#include "harness/network/url.h"
#include "recorder/describe.h"
#include "report/page.h"

namespace retake::cli {
namespace {

// flow.yaml, or else flow-2.yaml, and so on.
std::filesystem::path FreeFlowName() {
  std::filesystem::path name = "flow.yaml";
  std::error_code ignored;
  for (int number = 2; std::filesystem::exists(name, ignored); ++number) name = absl::StrCat("flow-", number, ".yaml");
  return name;
}

class OpenWindow : public Command {
 public:
  Usage Describe() override {
    return {"open",
            "Open a visible browser, and write what you do in it as a flow",
            "retake open http://localhost:3000 -o checkout.yaml",
            {{.names = "URL", .value = &url_, .help = "The page to start on", .required = true},
             {"-o,--output", &output_, "The flow to write (default: flow.yaml, or the next free name)", "FLOW"},
             {"--viewport", &viewport_, "The page's size (default: 1024x720)", "WxH"},
             {"--profile", &browser_.profile, "The profile's folder (default: Retake's lasting one)", "DIR"},
             {"--fresh", &fresh_, "Use an empty profile, and remove it afterwards"},
             {"--browser", &browser_.executable, "The full Chrome or Chromium to start", "PATH"},
             {"--no-sandbox", &browser_.no_sandbox, "Turn the browser's sandbox off"},
             {"--json", &json_, "Print each step, and then a summary, as a line of JSON"}}};
  }

  absl::StatusOr<Exit> Run() override {
    const StopSignals signals;
    if (fresh_ && !browser_.profile.empty()) return absl::InvalidArgumentError("give --fresh or --profile, not both");
    const std::string url = CompleteUrl(url_, "");
    if (SchemeOf(url).empty()) {
      return absl::InvalidArgumentError(absl::StrCat("\"", url_, "\" is not a URL such as http://localhost:3000"));
    }
    ASSIGN_OR_RETURN(const v1::Settings settings, SettingsWithViewport(viewport_));
    if (output_.empty()) output_ = FreeFlowName();
    ASSIGN_OR_RETURN(const TemporaryFolder scratch, TemporaryFolder::Create("retake-profile-"));
    if (fresh_) browser_.profile = scratch.path();
    ASSIGN_OR_RETURN(const BrowserOptions options, VisibleBrowser(browser_));
    ASSIGN_OR_RETURN(const auto window, WatchedWindow::Open(options, url, WithDefaults(settings).viewport()));

    const FlowBuilder& builder = window->builder();
    RETURN_IF_ERROR(Save(builder));
    if (!json_) PrintLine(absl::StrCat("Writing ", output_.string(), ". Close the window or press Ctrl-C to finish."));
    PrintSteps(builder.flow(), 1);
    for (bool open = true; open;) {
      const bool stopped = signals.Wait(absl::ZeroDuration()) == StopSignals::Event::kStop;
      open = window->Watch(absl::Milliseconds(100)) && !stopped;
      RETURN_IF_ERROR(Save(builder));
      // The last step may still grow.
      PrintSteps(builder.flow(), builder.flow().steps.size() - (open ? 1 : 0));
    }
    PrintSummary(builder);
    return Exit::kFine;
  }

 private:
  absl::Status Save(const FlowBuilder& builder) {
    if (std::exchange(saved_revision_, builder.revision()) == builder.revision()) return absl::OkStatus();
    return WriteFlow(builder.flow(), output_);
  }

  // Prints those of the first `count` steps that have not been printed.
  void PrintSteps(const Flow& flow, size_t count) {
    while (printed_ < count) {
      const v1::Action& action = flow.steps[printed_++].action;
      PrintLine(json_ ? absl::StrCat(R"({"index":)", printed_, R"(,"action":)", JsonLine(action), "}")
                      : absl::StrFormat("%3d  %s", printed_, retake::Describe(action)));
    }
  }

  void PrintSummary(const FlowBuilder& builder) const {
    const size_t steps = builder.flow().steps.size();
    const std::vector<std::string> secrets = builder.SecretVariables();
    if (json_) {
      const JsonArray names(secrets.begin(), secrets.end());
      PrintLine(SerializeJson(JsonObject{{"path", output_.string()}, {"steps", steps}, {"secrets", names}}));
      return;
    }
    PrintLine(absl::StrCat("Wrote ", CountOf(steps, "step"), " to ", output_.string()));
    if (!secrets.empty()) PrintLine("It holds no password. To run it, set " + absl::StrJoin(secrets, " and "));
    PrintLine("Next: retake check " + ShellWord(output_.string()));
  }

  std::string url_;
  std::filesystem::path output_;
  std::string viewport_;
  BrowserOptions browser_;
  bool fresh_ = false;
  bool json_ = false;
  int saved_revision_ = 0;
  size_t printed_ = 0;
};

const Registration<OpenWindow> kOpen;

}  // namespace
}  // namespace retake::cli
