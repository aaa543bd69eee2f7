#pragma once

#include <sys/types.h>

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <thread>

#include <absl/synchronization/notification.h>

#include "base/files.h"
#include "harness/site/server_output.h"

namespace retake {

// A shell command and all that it starts. The group gets SIGTERM, and SIGKILL two seconds later at most, when this
// is destroyed or when Retake dies. Thread-safe.
class ProcessGroup {
 public:
  static absl::StatusOr<std::unique_ptr<ProcessGroup>> Start(const std::string& command,
                                                             const std::filesystem::path& folder);
  ~ProcessGroup();

  // Its standard output and error.
  const ServerOutput& output() const { return output_; }

  // How it ended, such as "exited with status 1". A command that succeeds and leaves a child running has not ended.
  std::optional<std::string> Ending() const;

 private:
  ProcessGroup() = default;

  void ReadOutput(const Descriptor& pipe, const std::stop_token& stop);

  pid_t leader_ = 0;
  // Never written to. Some servers exit at the end of their input, and the guard acts at the end of the lifeline.
  Descriptor input_;
  Descriptor lifeline_;
  ServerOutput output_;
  absl::Notification output_ended_;
  std::jthread reader_;
};

}  // namespace retake
