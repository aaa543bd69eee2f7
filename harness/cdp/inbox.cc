#include "harness/cdp/inbox.h"

namespace retake::cdp {

void Inbox::Push(std::string message) {
  const absl::MutexLock lock(&mutex_);
  if (closed_.ok()) messages_.push_back(std::move(message));
}

void Inbox::Close(absl::Status reason) {
  const absl::MutexLock lock(&mutex_);
  closed_.Update(std::move(reason));
}

void Inbox::Nudge() {
  const absl::MutexLock lock(&mutex_);
  nudged_ = true;
}

absl::StatusOr<std::optional<std::string>> Inbox::Pop(absl::Time deadline) {
  const absl::MutexLock lock(&mutex_);
  mutex_.AwaitWithDeadline(absl::Condition(this, &Inbox::Ready), deadline);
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
