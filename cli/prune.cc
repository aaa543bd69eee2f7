#include <iostream>

#include "base/protobuf.h"
#include "check/unused.h"
#include "cli/browser_arguments.h"
#include "cli/command.h"
#include "cli/interruption.h"
#include "retake/v1/goldens.pb.h"

namespace retake::cli {
namespace {

class Prune : public Command {
 public:
  Usage Describe() override {
    return {"prune", "Delete the goldens that no step uses", "retake prune golden --dry-run",
            browser_.After({{.names = "PATH", .value = &paths_, .help = "Flows, or folders of flows", .required = true},
                            {"--dry-run", &dry_run_, "List them, and delete nothing"},
                            {"--json", &json_, "Print them as JSON"}})};
  }

  absl::StatusOr<Exit> Run() override {
    const Interruption interruption;
    FlowPlanner planner(browser_.Options());  // A running Storybook is asked for its stories.
    ASSIGN_OR_RETURN(const auto files, PruneGoldens(paths_, planner, dry_run_, interruption.token()));
    v1::GoldenChanges changes;
    for (const std::filesystem::path& file : files) {
      changes.add_removed(file);
      if (!json_) PrintLine((dry_run_ ? "unused " : "removed ") + file.string());
    }
    if (json_) std::cout << ToJson(changes);
    if (!json_ && files.empty()) PrintLine("Every golden is in use");
    return Exit::kFine;
  }

 private:
  BrowserArguments browser_;
  std::vector<std::filesystem::path> paths_;
  bool dry_run_ = false;
  bool json_ = false;
};

const Registration<Prune> kPrune;

}  // namespace
}  // namespace retake::cli
