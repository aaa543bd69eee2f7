#include "harness/cdp/inbox.h"

#include <algorithm>

#include <absl/time/clock.h>
#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>

namespace retake::cdp {

Inbox::Inbox() : io_(std::make_unique<boost::asio::io_context>(1)) {}

Inbox::~Inbox() = default;

void Inbox::Push(std::string message) {
  if (closed_.ok()) messages_.push_back(std::move(message));
}

void Inbox::Interrupt(absl::Status reason) {
  boost::asio::post(*io_, [this, reason = std::move(reason)] { Close(reason); });
}

void Inbox::Nudge() {
  boost::asio::post(*io_, [this] { nudged_ = true; });
}

absl::StatusOr<std::optional<std::string>> Inbox::Pop(absl::Time deadline) {
  const auto ready = [&] { return !messages_.empty() || !closed_.ok() || nudged_; };
  if (!ready()) {
    // The context's own time limits count whole milliseconds.
    const absl::Duration left = std::min(deadline - absl::Now(), absl::Hours(1));
    boost::asio::steady_timer limit(*io_, absl::ToChronoNanoseconds(left));
    limit.async_wait([this](boost::system::error_code cancelled) { nudged_ = nudged_ || !cancelled; });
    io_->restart();
    while (!ready()) io_->run_one();
  }
  nudged_ = false;
  // What arrived before the end is still handed out, so that a dying page's last logs are kept.
  if (messages_.empty()) {
    RETURN_IF_ERROR(closed_);
    return std::nullopt;
  }
  std::optional<std::string> message = std::move(messages_.front());
  messages_.pop_front();
  return message;
}

}  // namespace retake::cdp
