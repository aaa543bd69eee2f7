#include "service/sessions/metrics.h"

#include <unistd.h>

#include <filesystem>
#include <fstream>

#include <absl/strings/ascii.h>
#include <absl/strings/str_format.h>
#include <absl/strings/strip.h>

#include "recorder/action_fields.h"
#include "recorder/describe.h"

namespace retake {
namespace {

class Exposition {
 public:
  // Begins a family, whose samples follow.
  Exposition& Family(absl::string_view name, absl::string_view type, absl::string_view help) {
    name_ = name;
    absl::StrAppendFormat(&text_, "# HELP %s %s\n# TYPE %s %s\n", name, help, name, type);
    return *this;
  }

  // `rest` follows the family's name: a suffix, labels or both.
  void Sample(double value, absl::string_view rest = "") {
    absl::StrAppendFormat(&text_, "%s%s %.15g\n", name_, rest, value);
  }

  void Samples(absl::string_view label, const std::map<std::string, double>& values) {
    for (const auto& [name, value] : values) Sample(value, absl::StrFormat("{%s=\"%s\"}", label, name));
  }

  std::string text() const { return text_; }

 private:
  absl::string_view name_;
  std::string text_;
};

double ResidentBytes() {
  double size = 0;
  double resident_pages = 0;
  std::ifstream("/proc/self/statm") >> size >> resident_pages;
  return resident_pages * getpagesize();
}

double OpenDescriptors() {
  std::error_code ignored;
  return static_cast<double>(std::ranges::distance(std::filesystem::directory_iterator("/proc/self/fd", ignored)));
}

}  // namespace

void Metrics::CountSession() {
  const std::lock_guard lock(mutex_);
  ++sessions_;
}

void Metrics::CountStep(const v1::Step& step) {
  const v1::Timing& timing = step.timing();
  const double seconds = timing.total_ms() / 1000;
  const std::lock_guard lock(mutex_);
  Durations& durations = durations_by_action_[ActionName(step.action())];
  ++durations.count;
  durations.seconds += seconds;
  for (size_t i = 0; i < kBucketSeconds.size(); ++i) durations.within[i] += seconds <= kBucketSeconds[i] ? 1 : 0;
  for (const auto& [phase, milliseconds] :
       {std::pair{"queue", timing.queue_ms()}, std::pair{"input", timing.input_ms()},
        std::pair{"network", timing.network_ms()}, std::pair{"page", timing.page_ms()},
        std::pair{"capture", timing.capture_ms()}, std::pair{"write", timing.write_ms()}}) {
    seconds_by_phase_[phase] += milliseconds / 1000;
  }
  if (step.has_error()) {
    ++errors_by_kind_[absl::AsciiStrToLower(absl::StripPrefix(v1::ErrorKind_Name(step.error().kind()), "ERROR_KIND_"))];
  }
}

void Metrics::CountRefusal(absl::StatusCode code) {
  const std::lock_guard lock(mutex_);
  ++refusals_by_code_[absl::StatusCodeToString(code)];
}

std::string Metrics::Render(const Capacity& capacity) const {
  Exposition out;
  out.Family("process_resident_memory_bytes", "gauge", "The service's memory, browsers aside.").Sample(ResidentBytes());
  out.Family("process_open_fds", "gauge", "Open file descriptors.").Sample(OpenDescriptors());
  out.Family("retake_sessions_open", "gauge", "Sessions and replays with a browser open.").Sample(capacity.used());
  out.Family("retake_sessions_limit", "gauge", "The most that may be open.").Sample(capacity.limit());
  out.Family("retake_draining", "gauge", "1 once the service is stopping.").Sample(capacity.draining() ? 1 : 0);

  const std::lock_guard lock(mutex_);
  out.Family("retake_sessions_total", "counter", "Sessions opened.").Sample(static_cast<double>(sessions_));
  out.Family("retake_step_errors_total", "counter", "Steps that ran and failed.").Samples("kind", errors_by_kind_);
  out.Family("retake_refusals_total", "counter", "Actions that were refused.").Samples("code", refusals_by_code_);
  out.Family("retake_step_phase_seconds_total", "counter", "Where steps' time went.")
      .Samples("phase", seconds_by_phase_);
  out.Family("retake_step_duration_seconds", "histogram", "From an action's arrival to its result.");
  for (const auto& [action, durations] : durations_by_action_) {
    for (size_t i = 0; i < kBucketSeconds.size(); ++i) {
      out.Sample(static_cast<double>(durations.within[i]),
                 absl::StrFormat(R"(_bucket{action="%s",le="%g"})", action, kBucketSeconds[i]));
    }
    out.Sample(static_cast<double>(durations.count), absl::StrFormat(R"(_bucket{action="%s",le="+Inf"})", action));
    out.Sample(durations.seconds, absl::StrFormat(R"(_sum{action="%s"})", action));
    out.Sample(static_cast<double>(durations.count), absl::StrFormat(R"(_count{action="%s"})", action));
  }
  return out.text();
}

}  // namespace retake
