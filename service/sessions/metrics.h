#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <mutex>
#include <string>

#include <absl/base/thread_annotations.h>

#include "retake/v1/step.pb.h"
#include "service/sessions/capacity.h"

namespace retake {

// What a service has done, for Prometheus. No label holds a client's text. Thread-safe.
class Metrics {
 public:
  static constexpr char kContentType[] = "text/plain; version=0.0.4; charset=utf-8";

  void CountSession();
  void CountStep(const v1::Step& step);
  void CountRefusal(absl::StatusCode code);

  // In Prometheus's text format.
  std::string Render(const Capacity& capacity) const;

 private:
  static constexpr std::array kBucketSeconds = {0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 5.0, 10.0, 30.0};

  struct Durations {
    // How many took at most each of kBucketSeconds.
    std::array<uint64_t, kBucketSeconds.size()> within{};
    uint64_t count = 0;
    double seconds = 0;
  };

  mutable std::mutex mutex_;
  uint64_t sessions_ ABSL_GUARDED_BY(mutex_) = 0;
  std::map<std::string, Durations> durations_by_action_ ABSL_GUARDED_BY(mutex_);
  std::map<std::string, double> seconds_by_phase_ ABSL_GUARDED_BY(mutex_);
  std::map<std::string, double> errors_by_kind_ ABSL_GUARDED_BY(mutex_);
  std::map<std::string, double> refusals_by_code_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace retake
