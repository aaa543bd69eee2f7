#include "flow/import/import.h"

#include <absl/strings/str_cat.h>

#include "base/json.h"
#include "base/text.h"
#include "cli/command.h"
#include "flow/writer.h"
#include "harness/actions/browser_action.h"
#include "report/report.h"

namespace retake::cli {
namespace {

class Import : public Command {
 public:
  Usage Describe() override {
    return {"import",
            "Turn another tool's run into a flow",
            "retake import ui_messages.json -o run.yaml",
            {{.names = "FILE",
              .value = &file_,
              .help = "A run of Cline, Roo, Kilo, BOR, computer use, browser-use, DevTools Recorder or Playwright",
              .required = true},
             {"-o,--output", &output_, "The flow to write", "FLOW", /*required=*/true},
             {"--url", &url_, "The page on which the run starts", "START"},
             {"--viewport", &viewport_, "The page's size, in place of the one that the file gives or suggests", "WxH"},
             {"--offset", &offset_, "Where the page's top left corner was on the agent's screen", "X,Y"},
             {"--json", &json_, "Report as JSON"}}};
  }

  absl::StatusOr<Exit> Run() override {
    ASSIGN_OR_RETURN(const ImportOptions options, Options());
    if (std::error_code absent; std::filesystem::equivalent(file_, output_, absent)) {
      return absl::InvalidArgumentError("the flow would replace the file that it is made from");
    }
    ASSIGN_OR_RETURN(const ImportedRun run, ImportRun(file_, options));
    RETURN_IF_ERROR(WriteFlow(run.flow, output_));
    RETURN_IF_ERROR(WriteSeenPictures(run, SeenFolder(output_)));
    json_ ? PrintJson(run) : PrintSummary(run);
    return Exit::kFine;
  }

 private:
  absl::StatusOr<ImportOptions> Options() const {
    ImportOptions options{.url = url_};
    const absl::StatusOr<v1::Point> offset = PointFromText(offset_);
    RETURN_IF_ERROR(WithContext(offset.status(), "--offset"));
    options.offset = *offset;
    if (viewport_.empty()) return options;
    const absl::StatusOr<v1::Size> viewport = SizeFromText(viewport_);
    RETURN_IF_ERROR(WithContext(viewport.status(), "--viewport"));
    options.viewport = *viewport;
    return options;
  }

  void PrintSummary(const ImportedRun& run) const {
    for (const auto& [place, message] : run.problems) Warn(absl::StrCat(file_.string(), ": ", place, ": ", message));
    const v1::Size& viewport = run.flow.settings.viewport();
    PrintLine(
        absl::StrCat("Imported ", CountOf(run.flow.steps.size(), "step"), " (", run.format, ") to ", output_.string()));
    if (run.viewport_is_guess) {
      PrintLine(absl::StrCat("The file gives no viewport, so the flow has ", viewport.width(), "x", viewport.height(),
                             ". --viewport sets another."));
    }
    if (!run.pictures.empty()) {
      PrintLine(
          absl::StrCat("Saved ", CountOf(run.pictures.size(), "screenshot"), " in ", SeenFolder(output_).string()));
    }
  }

  void PrintJson(const ImportedRun& run) const {
    JsonArray problems;
    for (const auto& [place, message] : run.problems)
      problems.push_back(JsonObject{{"place", place}, {"message", message}});
    const v1::Size& viewport = run.flow.settings.viewport();
    PrintLine(
        SerializeJson(JsonObject{{"format", run.format},
                                 {"flow", output_.string()},
                                 {"steps", run.flow.steps.size()},
                                 {"screenshots", run.pictures.size()},
                                 {"viewport", JsonObject{{"width", viewport.width()}, {"height", viewport.height()}}},
                                 {"viewport_is_guess", run.viewport_is_guess},
                                 {"problems", std::move(problems)}}));
  }

  std::filesystem::path file_;
  std::filesystem::path output_;
  std::string url_;
  std::string viewport_;
  std::string offset_ = "0,0";
  bool json_ = false;
};

const Registration<Import> kImport;

}  // namespace
}  // namespace retake::cli
