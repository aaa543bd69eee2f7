#include "recorder/repair.h"

#include <absl/strings/str_cat.h>

#include "base/json.h"
#include "base/text.h"
#include "cli/command.h"

namespace retake::cli {
namespace {

class RepairCommand : public Command {
 public:
  Usage Describe() override {
    return {"repair",
            "Save the whole records of a torn or damaged transcript",
            "retake repair torn.retake -o whole.retake",
            {{.names = "FILE", .value = &file_, .help = "The transcript", .required = true},
             {"-o,--output", &output_, "The file to write (default: FILE with .repaired before its ending)", "FILE"},
             {"--json", &json_, "Print the result as JSON"}}};
  }

  absl::StatusOr<Exit> Run() override {
    if (output_.empty()) output_ = std::filesystem::path(file_).replace_extension(".repaired.retake");
    ASSIGN_OR_RETURN(const Repaired repaired, Repair(file_, output_));
    if (json_) {
      PrintLine(SerializeJson(
          JsonObject{{"output", output_.string()}, {"steps", repaired.steps}, {"fault", repaired.fault}}));
      return Exit::kFine;
    }
    PrintLine(repaired.fault.empty() ? "Every record is whole." : repaired.fault);
    PrintLine(absl::StrCat("Saved ", CountOf(repaired.steps, "step"), " to ", output_.string()));
    return Exit::kFine;
  }

 private:
  std::filesystem::path file_;
  std::filesystem::path output_;
  bool json_ = false;
};

const Registration<RepairCommand> kRepairCommand;

}  // namespace
}  // namespace retake::cli
