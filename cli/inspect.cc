#include "replay/inspect.h"

#include <algorithm>

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>

#include "base/json.h"
#include "base/text.h"
#include "cli/command.h"
#include "harness/actions/table.h"
#include "recorder/describe.h"

namespace retake::cli {
namespace {

class InspectCommand : public Command {
 public:
  Usage Describe() override {
    return {"inspect",
            "Print a transcript a line a step, and point at the likely trouble",
            "retake inspect run.retake",
            {{.names = "FILE", .value = &file_, .help = "The transcript", .required = true},
             {"--json", &json_, "Report as JSON"}}};
  }

  absl::StatusOr<Exit> Run() override {
    ASSIGN_OR_RETURN(const auto recording, Recording::Open(file_));
    if (const std::string caveat = recording->Caveat(); !caveat.empty()) Warn(caveat);
    const std::vector<Finding> findings = Inspect(*recording);
    json_ ? PrintJson(*recording, findings) : PrintText(*recording, findings);
    return Exit::kFine;
  }

 private:
  void PrintText(const Recording& recording, const std::vector<Finding>& findings) const {
    const v1::Step* before = nullptr;
    for (const v1::Step& step : recording.steps()) {
      const bool is_suspect = std::ranges::count(findings, step.index(), &Finding::step) > 0;
      PrintLine(absl::StripTrailingAsciiWhitespace(absl::StrFormat("%c %3d  %-34s  %s", is_suspect ? '!' : ' ',
                                                                   step.index(), retake::Describe(step.action()),
                                                                   DescribeEffect(step, before))));
      before = &step;
    }
    PrintLine(findings.empty() ? "\nNo sign of trouble." : "\nLikely trouble:");
    for (const Finding& finding : findings) PrintLine(absl::StrCat("  step ", finding.step, ": ", finding.message));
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

  std::filesystem::path file_;
  bool json_ = false;
};

const Registration<InspectCommand> kInspect;

}  // namespace
}  // namespace retake::cli
