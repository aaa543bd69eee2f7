#include "cli/check_watch.h"

#include <iostream>

#include "base/text.h"
#include "check/find.h"
#include "check/save_watcher.h"
#include "cli/check_report.h"
#include "recorder/secrets.h"

namespace retake::cli {

absl::StatusOr<Exit> CheckOnEachSave(CheckOptions options, bool json) {
  RETURN_IF_ERROR(FindFlows(options.paths).status());
  options.changed = true;
  const auto say = [json](const std::string& line) {
    (json ? std::cerr : std::cout) << Printable(line) << '\n' << std::flush;
  };
  SaveWatcher watcher(options);
  for (Exit last = Exit::kFailed;;) {
    watcher.BeginCheck();
    const absl::StatusOr<v1::Results> results = Check(options);
    if (options.stop.stop_requested()) return last;
    last = results.ok() ? ReportCheck(*results, options.out, json) : Exit::kFailed;
    if (!results.ok()) std::cerr << "retake: " + Printable(WithoutUrlPasswords(results.status().message())) + "\n";
    say("Watching for changes. Press Ctrl-C to stop.");
    const std::filesystem::path saved = watcher.AwaitSave();
    if (saved.empty()) return last;
    say("\n" + saved.string() + " changed");
  }
}

}  // namespace retake::cli
