#pragma once
#pragma GCC system_header

// For the lint alone. libstdc++ does not tell Clang's thread-safety analysis what its locks do, so these declarations
// stand in for them. They must come before any other header.

#include <bits/std_mutex.h>
#include <bits/unique_lock.h>

#include <absl/base/thread_annotations.h>

template <>
class ABSL_SCOPED_LOCKABLE std::lock_guard<std::mutex> {
 public:
  explicit lock_guard(std::mutex& mutex) ABSL_EXCLUSIVE_LOCK_FUNCTION(mutex);
  ~lock_guard() ABSL_UNLOCK_FUNCTION();
};

template <>
class ABSL_SCOPED_LOCKABLE std::unique_lock<std::mutex> {
 public:
  explicit unique_lock(std::mutex& mutex) ABSL_EXCLUSIVE_LOCK_FUNCTION(mutex);
  unique_lock(unique_lock&& other) noexcept;
  ~unique_lock() ABSL_UNLOCK_FUNCTION();

  void lock() ABSL_EXCLUSIVE_LOCK_FUNCTION();
  void unlock() ABSL_UNLOCK_FUNCTION();
  bool owns_lock() const;
  std::mutex* mutex() const;
};
