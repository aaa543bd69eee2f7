#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include <absl/functional/function_ref.h>

#include "harness/network/http.h"
#include "harness/network/network_options.h"
#include "harness/network/tape_index.h"
#include "recorder/recording.h"

namespace retake {

// Answers requests and streams from NetworkOptions::tape, which must be set, and tells where the page's writes differ
// from the tape's.
class TapePlayer {
 public:
  struct Played {
    // How the recorded exchange went. Null if the tape has no match.
    const v1::Exchange* recorded = nullptr;
    // What the step must be told of a match that is not exact.
    std::optional<v1::Event> notice;
    // It is a write that NetworkOptions::ignored_writes excuses.
    bool excused = false;
  };
  struct TapedStream {
    size_t position = 0;
    // Its connection comes first.
    std::deque<v1::StreamEvent> events;
  };

  // Both must outlive it.
  TapePlayer(const NetworkOptions& options, const Secrets& secrets);

  // Fills in the response of a request in its stored form. A miss is answered as if the machine were offline.
  // Only with `counts_repeats` is it a difference to send a write more often than the tape has it.
  absl::StatusOr<Played> Answer(Message& message, bool counts_repeats);

  // The body of `recorded_head`, which may be null, or else the next stream to this URL. It has no events if the tape
  // has no match.
  absl::StatusOr<TapedStream> TakeStream(const std::string& url, const v1::Exchange* recorded_head);
  // Says how a message that the page sends on that stream differs from the tape's. Empty if it does not.
  std::string CompareMessage(size_t position, const std::string& data, bool counts_repeats);

  // Names the tape's writes, up to its step `last_step`, that the page has not sent. Each is named once.
  std::vector<std::string> TakeUnsentWrites(uint32_t last_step,
                                            absl::FunctionRef<bool(absl::string_view url)> is_taped);

 private:
  struct Stream {
    std::string url;
    std::vector<const v1::StreamEvent*> events;
    // The page's messages that have yet to be matched.
    std::deque<const v1::StreamEvent*> unsent;
  };

  absl::StatusOr<std::optional<v1::Event>> Compare(const Message& message, const TapeIndex::Match& match,
                                                   bool counts_repeats);
  bool IsAlike(absl::string_view recorded, absl::string_view sent) const;
  bool MayFollowFromStandIn(absl::string_view recorded, absl::string_view sent);
  bool IsExcused(absl::string_view url, absl::string_view message = "") const;
  std::string DataOf(const v1::StreamEvent& event) const;
  std::string Moved(absl::string_view url) const;

  const NetworkOptions& options_;
  const Secrets& secrets_;
  TapeIndex exchanges_;
  TapeIndex stream_index_;
  std::vector<Stream> streams_;
  absl::flat_hash_map<uint32_t, size_t> stream_of_exchange_;
  // The positions of the writes that TakeUnsentWrites has yet to look at.
  std::deque<size_t> writes_;
  // How many of the entered stand-ins have been seen to leave the page.
  size_t sent_stand_ins_ = 0;
};

}  // namespace retake
