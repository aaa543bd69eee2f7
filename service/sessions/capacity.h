#pragma once

#include <atomic>
#include <memory>

#include "base/status.h"

namespace retake {

// Counts the browsers that a service has open, and holds them to a limit. Thread-safe. It must outlive its slots.
class Capacity {
 public:
  struct Release {
    void operator()(Capacity* capacity) const { --capacity->used_; }
  };
  // The right to have one browser open, until it is reset or destroyed.
  using Slot = std::unique_ptr<Capacity, Release>;

  explicit Capacity(int limit) : limit_(limit) {}

  // Never waits. RESOURCE_EXHAUSTED at the limit, and UNAVAILABLE while draining.
  absl::StatusOr<Slot> Take();

  // Gives out no more slots.
  void Drain() { draining_ = true; }

  bool draining() const { return draining_; }
  int used() const { return used_; }
  int limit() const { return limit_; }

 private:
  const int limit_;
  std::atomic<int> used_ = 0;
  std::atomic<bool> draining_ = false;
};

}  // namespace retake
