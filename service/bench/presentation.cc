#include "service/bench/presentation.h"

#include <absl/strings/str_format.h>

#include "base/text.h"
#include "report/page.h"

namespace retake {

std::string BenchmarkTable(const v1::Benchmark& benchmark) {
  std::string table = absl::StrFormat("%7s %7s %7s  |%7s %7s %7s %7s %7s %7s %7s  | action\n", "p50", "p95", "p99",
                                      "queue", "input", "network", "page", "capture", "write", "reply");
  for (const v1::ActionLatency& latency : benchmark.actions()) {
    const v1::LatencySplit& mean = latency.mean();
    absl::StrAppendFormat(&table, "%7.1f %7.1f %7.1f  |%7.1f %7.1f %7.1f %7.1f %7.1f %7.1f %7.1f  | %s",
                          latency.p50_ms(), latency.p95_ms(), latency.p99_ms(), mean.queue_ms(), mean.input_ms(),
                          mean.network_ms(), mean.page_ms(), mean.capture_ms(), mean.write_ms(), mean.reply_ms(),
                          Shorten(latency.action(), 48));
    if (latency.has_baseline()) {
      absl::StrAppendFormat(&table, " (%sp50 was %.1f)", latency.baseline().slower() ? "SLOWER: " : "",
                            latency.baseline().p50_ms());
    }
    table += "\n";
  }
  absl::StrAppendFormat(&table, "Milliseconds; the parts are means. %s, %d at a time, %s: %.1f steps a second",
                        CountOf(benchmark.rounds(), "round"), benchmark.concurrency(),
                        benchmark.service().empty() ? "in process" : "on " + benchmark.service(),
                        benchmark.steps_per_second());
  return table;
}

std::string BenchmarkPage(const v1::Benchmark& benchmark) {
  Page page("bench");
  page.AddData("benchmark", JsonLine(benchmark));
  return std::move(page).Render();
}

}  // namespace retake
