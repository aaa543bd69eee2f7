#include "recorder/export.h"

#include <absl/strings/str_cat.h>

#include "base/text.h"
#include "cli/command.h"
#include "flow/writer.h"
#include "harness/network/folder.h"
#include "recorder/sharing.h"
#include "replay/recorded_flow.h"
#include "replay/trace.h"

namespace retake::cli {
namespace {

class Export : public Command {
 public:
  Usage Describe() override {
    return {"export",
            "Write a transcript as plain files, as a flow or as a trace",
            "retake export run.retake -o run",
            {{.names = "FILE", .value = &file_, .help = "The transcript", .required = true},
             {"-o,--output", &output_, "The folder to write, or the file", "PATH", /*required=*/true},
             {"--flow", &flow_, "Write a flow that takes the same steps"},
             {"--trace", &trace_, "Write the steps' timing as a trace that Perfetto opens"},
             {"--serve", &serve_, "With --flow, the folder that the run was served from", "DIR"},
             {"--fallback", &fallback_, "With --serve, the page that answers a path with no file", "PAGE"}}};
  }

  absl::StatusOr<Exit> Run() override {
    ASSIGN_OR_RETURN(const auto recording, OpenForSharing(file_));
    if (const std::string caveat = recording->Caveat(); !caveat.empty()) Warn(caveat);
    if (flow_ && trace_) return absl::InvalidArgumentError("--flow and --trace exclude each other");
    if (std::error_code absent; equivalent(file_, output_, absent)) {
      return absl::InvalidArgumentError("the output would replace the transcript that it is made from");
    }
    RETURN_IF_ERROR(CheckFallbackOption(serve_, fallback_));
    if (flow_) return WriteAsFlow(*recording);
    if (!serve_.empty()) return absl::InvalidArgumentError("--serve needs --flow");
    RETURN_IF_ERROR(trace_ ? WriteFile(output_, TraceJson(*recording), std::filesystem::perms{0600})
                           : ExportToFolder(*recording, output_));
    PrintLine(absl::StrCat("Exported ", CountOf(recording->steps().size(), "step"), " to ", output_.string()));
    return Exit::kFine;
  }

 private:
  absl::StatusOr<Exit> WriteAsFlow(const Recording& recording) const {
    ASSIGN_OR_RETURN(ExportedFlow exported, ExportFlow(recording, serve_));
    exported.flow.fallback_page = fallback_;
    RETURN_IF_ERROR(WriteFlow(exported.flow, output_));
    for (const std::string& warning : exported.warnings) Warn(warning);
    PrintLine(absl::StrCat("Exported ", CountOf(exported.flow.steps.size(), "step"), " to ", output_.string()));
    return Exit::kFine;
  }

  std::filesystem::path file_;
  std::filesystem::path output_;
  std::filesystem::path serve_;
  std::filesystem::path fallback_;
  bool flow_ = false;
  bool trace_ = false;
};

const Registration<Export> kExport;

}  // namespace
}  // namespace retake::cli
