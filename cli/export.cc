#include "recorder/export.h"

#include <absl/strings/str_cat.h>

#include "base/text.h"
#include "cli/command.h"

namespace retake::cli {
namespace {

class Export : public Command {
 public:
  Usage Describe() override {
    return {"export",
            "Write a transcript's pictures, texts and records as plain files",
            "retake export run.retake -o run",
            {{.names = "FILE", .value = &file_, .help = "The transcript", .required = true},
             {"-o,--output", &output_, "The folder to write", "DIR", /*required=*/true}}};
  }

  absl::StatusOr<Exit> Run() override {
    ASSIGN_OR_RETURN(const auto recording, Recording::Open(file_));
    if (const std::string caveat = recording->Caveat(); !caveat.empty()) Warn(caveat);
    RETURN_IF_ERROR(ExportToFolder(*recording, output_));
    PrintLine(absl::StrCat("Exported ", CountOf(recording->steps().size(), "step"), " to ", output_.string()));
    return Exit::kFine;
  }

 private:
  std::filesystem::path file_;
  std::filesystem::path output_;
};

const Registration<Export> kExport;

}  // namespace
}  // namespace retake::cli
