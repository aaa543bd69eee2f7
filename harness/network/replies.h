#pragma once

#include <absl/container/flat_hash_set.h>

#include "harness/network/stream.h"
#include "harness/page/clock.h"

namespace retake {

// Waits, in wall time, for what a live server has to say on a stream. docs/sessions.md gives the rule.
class Replies {
 public:
  Replies(PageContext& context, Clock& clock);

  // With `is_addition`, it waits for what follows a first answer. Says whether it gave up on a feed.
  absl::StatusOr<bool> Await(Stream& stream, bool is_addition);

  void EndStep();

 private:
  absl::Status AwaitHandshake(const Stream& socket);
  // Until when the step may wait for what it began to wait for at `since`.
  absl::Time Patience(absl::Time since) const;
  absl::Time LimitOfReply(const Stream& stream, absl::Time start) const;
  absl::Time EndOfSilence(const Stream& stream, absl::Time start, bool is_addition) const;

  PageContext& context_;
  Clock& clock_;
  absl::Duration waited_in_step_;
  bool page_loaded_in_step_ = false;
  // The URLs, without queries, of bodies that outlasted a step's wait.
  absl::flat_hash_set<std::string> long_lived_;
};

}  // namespace retake
