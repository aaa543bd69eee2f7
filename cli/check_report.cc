#include "cli/check_report.h"

#include <iostream>
#include <set>

#include <absl/strings/str_cat.h>

#include "base/protobuf.h"
#include "base/text.h"
#include "check/summary.h"
#include "recorder/secrets.h"
#include "report/report.h"

namespace retake::cli {
namespace {

constexpr int kMaxUnusedShown = 20;

void PrintResults(const v1::Results& results, const std::filesystem::path& folder) {
  for (const v1::RunResult& run : results.runs()) {
    if (!Failed(run.outcome())) continue;
    PrintLine("\n" + run.name());
    for (const std::string& line : DescribeFailure(run)) PrintLine("  " + line);
  }
  const int unused = results.unused_goldens_size();
  if (unused > 0) PrintLine("\nUnused goldens, which `retake prune` removes:");
  for (int i = 0; i < std::min(unused, kMaxUnusedShown); ++i) PrintLine("  " + results.unused_goldens(i));
  if (unused > kMaxUnusedShown) PrintLine(absl::StrCat("  and ", unused - kMaxUnusedShown, " more"));
  PrintLine(absl::StrCat("\n", Tally(results), ". Report: ", (folder / kReportFileName).string()));
}

}  // namespace

Exit ReportCheck(const v1::Results& results, const std::filesystem::path& folder, bool json) {
  if (json) {
    std::cout << ToJson(results) << std::flush;
  } else {
    PrintResults(results, folder);
  }
  std::set<std::string> said;
  for (const v1::RunResult& run : results.runs()) {
    for (const std::string& warning : run.warnings()) {
      if (!Failed(run.outcome()) && said.insert(warning).second) Warn(warning);
    }
    if (!run.error().empty() && said.insert(run.error()).second)
      std::cerr << "retake: " + Printable(WithoutUrlPasswords(run.error())) + "\n";
  }
  const v1::Outcome worst = WorstOutcome(results);
  return worst == v1::OUTCOME_ERROR ? Exit::kFailed : Failed(worst) ? Exit::kDifferent : Exit::kFine;
}

}  // namespace retake::cli
