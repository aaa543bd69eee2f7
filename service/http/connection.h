#pragma once

#include <atomic>
#include <chrono>
#include <filesystem>
#include <functional>
#include <memory>

#include "base/files.h"
#include "service/http/message.h"

namespace retake::http {

// A certificate and its key.
struct TlsIdentity;
absl::StatusOr<std::shared_ptr<TlsIdentity>> LoadTlsIdentity(const std::filesystem::path& certificate,
                                                             const std::filesystem::path& private_key);

// One client's socket, and HTTP on it.
class Connection {
 public:
  explicit Connection(Descriptor socket) : socket_(std::move(socket)) {}

  // Answers requests until the connection ends. Without `tls` it is plain HTTP.
  void Serve(TlsIdentity* tls, const std::function<Response(Request&)>& respond);

  // Whether the client has kept Serve waiting for too long. Any thread may ask.
  bool overdue() const { return Clock::now() > deadline_.load(); }

  // Makes Serve return, as soon as any running handler has. Any thread may call it.
  void Drop();

 private:
  using Clock = std::chrono::steady_clock;
  class Stream;

  Descriptor socket_;
  std::atomic<Clock::time_point> deadline_ = Clock::time_point::max();
};

}  // namespace retake::http
