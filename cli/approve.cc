#include "check/approve.h"

#include <iostream>

#include <absl/strings/str_cat.h>

#include "base/protobuf.h"
#include "base/text.h"
#include "check/results_folder.h"
#include "cli/command.h"
#include "cli/interruption.h"

namespace retake::cli {
namespace {

class ApproveResults : public Command {
 public:
  Usage Describe() override {
    return {"approve",
            "Make the pictures of the last check the goldens, without running again",
            "retake approve golden/cart.yaml --step receipt",
            {{"PATH", &selection_.paths, "Flows, or folders of flows (default: all that the check ran)"},
             {"-o,--out", &folder_, "The folder that the check left (default: retake-results)", "DIR"},
             {"--step", &selection_.steps, "Only this step of one flow, by name or number; may be repeated", "STEP"},
             {"--variant", &selection_.variant, "Only this variant, such as 390x720-dark, or this story", "NAME"},
             {"--json", &json_, "Print the written files and the newly known errors as JSON"}}};
  }

  absl::StatusOr<Exit> Run() override {
    const Interruption interruption;
    ASSIGN_OR_RETURN(const Approved approved, Approve(folder_, selection_, interruption.token()));
    if (!approved.report.ok())
      Warn(absl::StrCat("the report does not show this approval: ", approved.report.message()));
    const v1::GoldenChanges& changes = approved.changes;
    if (json_) {
      std::cout << ToJson(changes);
      return Exit::kFine;
    }
    for (const std::string& file : changes.written()) {
      if (!file.ends_with(".elements")) PrintLine("wrote " + file);
    }
    for (const std::string& line : changes.known_errors()) PrintLine("now known in " + Shorten(line, 400));
    PrintLine(SummarizeApproval(changes));
    return Exit::kFine;
  }

 private:
  Selection selection_;
  std::filesystem::path folder_ = kDefaultResultsFolder;
  bool json_ = false;
};

const Registration<ApproveResults> kApprove;

}  // namespace
}  // namespace retake::cli
