#pragma once

#include <deque>
#include <optional>

#include "harness/network/http.h"

namespace retake {

// Whether a response holds all of a file.
bool IsWholeFile(const Message& message);

// The head with which a server that takes ranges would send a whole file from `offset` on. Only then can a player seek.
v1::Exchange RangeHead(const Message& whole, size_t offset);

// Keeps the latest video and audio files. Which of their later parts a player asks for depends on its pace, so those
// requests must reach neither a server nor the tape.
class MediaShelf {
 public:
  // The oldest files make room.
  void Keep(const std::string& url, const Message& whole);

  // The answer to a request for a part of a kept file. One for its start is a new load, unless a player is `seeking`.
  std::optional<Message> Answer(const std::string& url, const v1::Exchange& request, bool seeking) const;

 private:
  std::deque<std::pair<std::string, Message>> files_;
};

}  // namespace retake
