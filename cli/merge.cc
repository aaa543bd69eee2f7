#include "check/merge.h"

#include "check/results_folder.h"
#include "cli/check_report.h"

namespace retake::cli {
namespace {

class Merge : public Command {
 public:
  Usage Describe() override {
    return {"merge",
            "Join the results of a check's shards into one report",
            "retake merge shard-1 shard-2 --out retake-results",
            {{"DIR", &folders_, "The shards' results, or a folder of them (default: retake-results)"},
             {"-o,--out", &out_, "The folder for the joined results (default: retake-results)", "DIR"},
             {"--allow-stale", &allow_stale_, "Join shards that saw different goldens or versions of the site"},
             {"--json", &json_, "Print results.json"}}};
  }

  absl::StatusOr<Exit> Run() override {
    if (folders_.empty()) folders_.emplace_back(kDefaultResultsFolder);
    ASSIGN_OR_RETURN(const v1::Results results, MergeResults(folders_, out_, allow_stale_));
    return ReportCheck(results, out_, json_);
  }

 private:
  std::vector<std::filesystem::path> folders_;
  std::filesystem::path out_ = kDefaultResultsFolder;
  bool allow_stale_ = false;
  bool json_ = false;
};

const Registration<Merge> kMerge;

}  // namespace
}  // namespace retake::cli
