#include <algorithm>

#include <absl/strings/str_cat.h>

#include "base/json.h"
#include "base/text.h"
#include "cli/browser_arguments.h"
#include "harness/chromium/find.h"
#include "harness/session/session.h"

namespace retake::cli {
namespace {

class Doctor : public Command {
 public:
  Usage Describe() override {
    return {"doctor", "Show which browsers were found, and try the one that would be used", "retake doctor",
            browser_.After({{"--json", &json_, "Print the findings as JSON"}})};
  }

  absl::StatusOr<Exit> Run() override {
    const SessionOptions options = browser_.Options();
    Say("version", "Retake", RETAKE_VERSION);
    JsonArray found;
    for (const InstalledBrowser& browser : FindBrowsers()) {
      found.push_back(JsonObject{{"path", browser.path.string()}, {"origin", browser.origin}});
      if (!json_) PrintLine(absl::StrCat("Found: ", browser.path.string(), " (", browser.origin, ")"));
    }
    findings_["found"] = std::move(found);
    const absl::Status tried = Try(options);
    if (!json_) {
      RETURN_IF_ERROR(tried);
      PrintLine("A page was loaded and drawn. Retake is ready.");
      return Exit::kFine;
    }
    if (!tried.ok()) findings_["error"] = std::string(tried.message());
    PrintLine(SerializeJson(findings_));
    return tried.ok() ? Exit::kFine : Exit::kFailed;
  }

 private:
  absl::Status Try(const SessionOptions& options) {
    if (options.browser.cdp_url.empty()) {
      ASSIGN_OR_RETURN(const InstalledBrowser chosen, ChooseBrowser(options.browser.executable));
      Say("using", "Using", chosen.path.string());
    } else {
      Say("using", "Using", options.browser.cdp_url);
    }
    Session session(options);
    v1::Action launch;
    launch.mutable_launch()->set_url("data:text/html,Retake");
    ASSIGN_OR_RETURN(const v1::Step step, session.Act(launch));
    if (step.has_error()) return absl::FailedPreconditionError(step.error().message());

    const v1::Environment& environment = session.environment();
    Say("browser", "Browser", environment.browser());
    Say("clock", "Clock", step.action().launch().settings().clock() == v1::CLOCK_VIRTUAL ? "virtual" : "real");
    if (!options.browser.cdp_url.empty()) return absl::OkStatus();
    Say("sandbox", "Sandbox", std::ranges::count(environment.flags(), "--no-sandbox") > 0 ? "off" : "on");
    Say("fonts", "Fonts",
        absl::StrCat(environment.fonts().families_size(), " families, fingerprint ",
                     environment.fonts().fingerprint()));
    return absl::OkStatus();
  }

  void Say(const char* key, const char* label, const std::string& value) {
    findings_[key] = value;
    if (!json_) PrintLine(absl::StrCat(label, ": ", value));
  }

  BrowserArguments browser_;
  bool json_ = false;
  JsonObject findings_;
};

const Registration<Doctor> kDoctor;

}  // namespace
}  // namespace retake::cli
