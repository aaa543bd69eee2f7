#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "harness/network/http.h"
#include "harness/network/network_options.h"
#include "harness/network/tape_index.h"
#include "recorder/recording.h"

namespace retake {

// Answers requests and streams from NetworkOptions::tape, which must be set.
class TapePlayer {
 public:
  struct Played {
    // How the recorded exchange went. Null if the tape has no match.
    const v1::Exchange* recorded = nullptr;
    // As TapeIndex::Match::difference.
    std::string difference;
  };

  // The options must outlive it.
  explicit TapePlayer(const NetworkOptions& options);

  // Fills in the response of a normalized request. A miss is answered as if the machine were offline.
  absl::StatusOr<Played> Answer(Message& message);

  // The events of the next stream to this URL, its connection first. Empty if the tape has no match.
  absl::StatusOr<std::deque<v1::StreamEvent>> TakeStream(const std::string& url);

 private:
  std::string Moved(absl::string_view url) const;

  const NetworkOptions& options_;
  TapeIndex exchanges_;
  TapeIndex stream_index_;
  std::vector<std::vector<const v1::StreamEvent*>> streams_;
};

}  // namespace retake
