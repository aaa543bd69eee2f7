#include "replay/inspect.h"

#include <algorithm>

#include <absl/strings/str_cat.h>
#include <absl/strings/strip.h>

#include "base/json.h"
#include "base/text.h"
#include "cli/browser_arguments.h"
#include "cli/command.h"
#include "cli/interruption.h"
#include "cli/secret_arguments.h"
#include "harness/actions/table.h"
#include "recorder/describe.h"
#include "replay/question.h"

namespace retake::cli {
namespace {

class InspectCommand : public Command {
 public:
  Usage Describe() override {
    return {"inspect", "Point at the likely trouble in a transcript, or ask about one of its steps",
            "retake inspect run.retake --step 3 --evaluate 'cart.length'",
            browser_.After(
                {{.names = "FILE", .value = &file_, .help = "The transcript", .required = true},
                 {"--step", &step_, "Tell of this step, or ask the page as it stood after it (default: the last)", "N"},
                 {"--evaluate", &script_, "Run this script in the page, offline, and print its value as JSON", "JS"},
                 {"--outline", &outline_, "Print the page's outline"},
                 {"--search", &search_, "Print only the outline's lines that have this text", "TEXT"},
                 {"--request", &request_, "Print the headers and bodies of the request with this number", "N"},
                 secrets_.argument(),
                 {"--json", &json_, "Report as JSON"}})};
  }

  absl::StatusOr<Exit> Run() override {
    outline_ = outline_ || !search_.empty();
    const int questions = (script_.empty() ? 0 : 1) + (outline_ ? 1 : 0) + (request_ ? 1 : 0);
    if (questions > 1) return absl::InvalidArgumentError("ask one of --evaluate, --outline and --request at a time");
    ASSIGN_OR_RETURN(const auto recording, Recording::Open(file_));
    const std::string caveat = recording->Caveat();
    // A replay has this among its own warnings.
    if (!caveat.empty() && script_.empty() && !outline_) Warn(caveat);
    if (questions > 0 || step_) return PrintAnswer(recording);
    const std::vector<Finding> findings = Inspect(*recording);
    json_ ? PrintJson(*recording, findings) : PrintText(*recording, findings);
    return Exit::kFine;
  }

 private:
  absl::StatusOr<Exit> PrintAnswer(const std::shared_ptr<const Recording>& recording) const {
    const Interruption interruption;
    Question question{.step = step_, .request = request_, .session = browser_.Options(), .stop = interruption.token()};
    ASSIGN_OR_RETURN(question.session.given_secrets, secrets_.Values());
    if (!script_.empty()) question.action.emplace().mutable_evaluate()->set_script(ValidUtf8(script_));
    if (outline_) question.action.emplace().mutable_outline()->set_search(ValidUtf8(search_));
    ASSIGN_OR_RETURN(const Answer answer, Ask(recording, question));
    for (const std::string& warning : answer.warnings) Warn(warning);
    const JsonArray warnings(answer.warnings.begin(), answer.warnings.end());
    PrintLine(json_ ? SerializeJson(JsonObject{{"text", answer.text}, {"warnings", warnings}})
                    : std::string(absl::StripSuffix(answer.text, "\n")));
    return Exit::kFine;
  }

  void PrintText(const Recording& recording, const std::vector<Finding>& findings) const {
    for (const std::string& line : Overview(recording, findings)) PrintLine(line);
    if (std::ranges::count(findings, "page_error", &Finding::kind) > 0) {
      PrintLine(absl::StrCat("\nTo find the steps that cause the page error:\n  retake minimize ",
                             ShellWord(file_.string()), " --error -o cause.yaml"));
    }
  }

  static void PrintJson(const Recording& recording, const std::vector<Finding>& findings) {
    JsonArray steps;
    for (const v1::Step& step : recording.steps()) {
      steps.push_back(JsonObject{{"index", step.index()},
                                 {"action", retake::Describe(step.action())},
                                 {"url", step.url()},
                                 {"element", step.element().selector()},
                                 {"text", step.text()}});
    }
    JsonArray found;
    for (const auto& [step, kind, message] : findings)
      found.push_back(JsonObject{{"step", step}, {"kind", kind}, {"message", message}});
    PrintLine(SerializeJson(JsonObject{{"steps", std::move(steps)}, {"findings", std::move(found)}}));
  }

  BrowserArguments browser_;
  SecretArguments secrets_;
  std::filesystem::path file_;
  std::optional<int> step_;
  std::optional<int> request_;
  std::string script_;
  std::string search_;
  bool outline_ = false;
  bool json_ = false;
};

const Registration<InspectCommand> kInspect;

}  // namespace
}  // namespace retake::cli
