#include "check/approve.h"

#include <iostream>

#include "base/protobuf.h"
#include "base/text.h"
#include "check/results_folder.h"
#include "cli/command.h"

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
             {"--step", &selection_.steps, "Only the step with this name or number; may be repeated", "STEP"},
             {"--variant", &selection_.variant, "Only this viewport and colour scheme, such as 390x720-dark", "NAME"},
             {"--json", &json_, "Print the files that were written as JSON"}}};
  }

  absl::StatusOr<Exit> Run() override {
    ASSIGN_OR_RETURN(const v1::GoldenChanges changes, Approve(folder_, selection_));
    if (json_) {
      std::cout << ToJson(changes);
      return Exit::kFine;
    }
    size_t pictures = 0;
    for (const std::string& file : changes.written()) {
      pictures += file.ends_with(".png") ? 1 : 0;
      if (!file.ends_with(".elements")) PrintLine("wrote " + file);
    }
    PrintLine(changes.written().empty() ? "Nothing to approve" : "Approved " + CountOf(pictures, "picture"));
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
