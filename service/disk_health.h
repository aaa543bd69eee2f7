#pragma once

#include <atomic>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <thread>

namespace retake {

// Knows whether transcripts can be written. After a write has failed it tries the folder every second, since a service
// that fails its health check gets no session that would. Thread-safe.
class DiskHealth {
 public:
  // `on_change` is called on any thread, after `failing` has changed.
  DiskHealth(std::filesystem::path folder, std::function<void()> on_change)
      : folder_(std::move(folder)),
        on_change_(std::move(on_change)),
        thread_(std::bind_front(&DiskHealth::Watch, this)) {}

  void NoteFailure(const std::filesystem::path& transcript);
  bool failing() const { return failing_; }

 private:
  void Watch(const std::stop_token& stop);
  bool HasRoom() const;

  const std::filesystem::path folder_;
  const std::function<void()> on_change_;
  std::atomic<bool> failing_ = false;
  // The size of the transcript that could not grow.
  std::atomic<uintmax_t> failed_size_ = 0;
  std::jthread thread_;
};

}  // namespace retake
