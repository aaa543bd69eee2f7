#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include <absl/time/time.h>

#include "base/status.h"

namespace retake {

class ProcessGroup;

struct DevServerOptions {
  // A line for /bin/sh. It comes from a local flow or the command line, never from a client or a transcript.
  std::string command;
  // Where it runs. Empty: the current folder.
  std::filesystem::path folder;
  // Where it will answer. Empty: the loopback URL that it prints.
  std::string url;
  // How long it may take to answer.
  absl::Duration timeout = absl::Seconds(60);
};

// A web server that runs in the background. Its whole process group stops when this is destroyed, and also when
// Retake dies, by whatever signal. Thread-safe.
class DevServer {
 public:
  // Runs the command, and waits until the server answers. Where it ran, the error ends with its last output.
  //   UNAVAILABLE          it exited
  //   DEADLINE_EXCEEDED    it printed no URL, or did not answer
  //   FAILED_PRECONDITION  another server already answers at the given URL
  static absl::StatusOr<std::unique_ptr<DevServer>> Start(const DevServerOptions& options);
  ~DevServer();

  // The URL that answered, with any path, such as "http://localhost:5173/" or "http://localhost:5173/app/".
  const std::string& url() const { return url_; }

  // The same without its path, such as "http://localhost:5173".
  std::string origin() const;

  // OK unless the server has exited since: then UNAVAILABLE, with its last output.
  absl::Status CheckRunning() const;

  // Its last lines of output, without colour codes.
  std::string LastOutput() const;

 private:
  DevServer(std::string command, std::unique_ptr<ProcessGroup> group);

  absl::Status AwaitAnswer(const DevServerOptions& options);
  absl::Status Failure(absl::StatusCode code, absl::string_view what) const;

  std::string command_;
  std::unique_ptr<ProcessGroup> group_;
  std::string url_;
};

}  // namespace retake
