#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <string>

#include <absl/time/time.h>

#include "base/status.h"

// NOLINTNEXTLINE(readability-identifier-naming)
namespace boost::asio {
class io_context;
}  // namespace boost::asio

namespace retake::cdp {

// The browser's messages, in order. A transport reads them inside Pop, on the caller's thread: a step is some thirty
// round trips, and each would pay for waking another. Any thread may call Interrupt and Nudge.
class Inbox {
 public:
  Inbox();
  ~Inbox();

  // The next message, or nothing if `deadline` or a nudge comes first.
  absl::StatusOr<std::optional<std::string>> Pop(absl::Time deadline);

  // Closes the inbox.
  void Interrupt(absl::Status reason);

  // Makes the current or the next Pop return nothing.
  void Nudge();

  // The rest is for transports.
  boost::asio::io_context& io() { return *io_; }
  void Push(std::string message);
  // Makes Pop fail with `reason` from now on. The first reason stands.
  void Close(absl::Status reason) { closed_.Update(std::move(reason)); }

 private:
  std::unique_ptr<boost::asio::io_context> io_;
  std::deque<std::string> messages_;
  absl::Status closed_;
  bool nudged_ = false;
};

}  // namespace retake::cdp
