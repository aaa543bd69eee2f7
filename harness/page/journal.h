#pragma once

#include <deque>
#include <string>
#include <vector>

#include <absl/container/flat_hash_set.h>

#include "recorder/secrets.h"
#include "retake/v1/step.pb.h"

namespace retake {

// Collects what happens between the end of one step and the end of the next, without secrets and in bounded space.
// Of a flood it keeps the start, the errors and the end.
class Journal {
 public:
  explicit Journal(const Secrets& secrets) : secrets_(secrets) {}

  void Log(v1::LogEntry entry);
  void Note(v1::EventKind kind, absl::string_view text, absl::string_view url = "");
  void Add(v1::RequestSummary request);

  // Says, once in a launch, that the page uses something that a replay may not repeat.
  void NoteNotHeld(absl::string_view name);

  // Moves all that was collected into `step`.
  void MoveInto(v1::Step& step);

  // Text from the page as a step may hold it: without secrets or the random part of a blob: URL, and not too long.
  std::string Clean(absl::string_view text, size_t limit) const;

 private:
  const Secrets& secrets_;
  v1::Step collected_;
  std::deque<v1::LogEntry> latest_logs_;
  size_t dropped_events_ = 0;
  absl::flat_hash_set<std::string> not_held_;
};

}  // namespace retake
