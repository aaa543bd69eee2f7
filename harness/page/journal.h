#pragma once

#include <deque>
#include <map>
#include <string>
#include <vector>

#include <absl/container/flat_hash_set.h>

#include "recorder/secrets.h"
#include "retake/v1/step.pb.h"

namespace retake {

// Collects what happens between the end of one step and the end of the next, without secrets and in bounded space.
// Of a flood it keeps the start, each different error and the end.
class Journal {
 public:
  explicit Journal(const Secrets& secrets) : secrets_(secrets) {}

  void Log(v1::LogEntry entry);
  // Returns the event, for its other fields, or null if a flood has left no room for it.
  v1::Event* Note(v1::EventKind kind, absl::string_view text, absl::string_view url = "");
  void NoteShownBriefly(absl::string_view quote, const v1::Rect& box);
  void Add(v1::RequestSummary request);

  enum class Lasts { kForDocument, kForLaunch };
  // Says that the page uses something that a replay may not repeat: once in a launch as an event, and in the
  // `not_held` of every step for as long as it lasts.
  void NoteNotHeld(absl::string_view name, Lasts lasts = Lasts::kForDocument);
  // Says that all the documents so far are gone.
  void NoteNewDocument();

  // Moves all that was collected into `step`.
  void MoveInto(v1::Step& step);

  // Text from the page as a step may hold it: without secrets or the random part of a blob: URL, and not too long.
  std::string Clean(absl::string_view text, size_t limit) const;

 private:
  void KeepOrDrop(v1::LogEntry entry);

  const Secrets& secrets_;
  v1::Step collected_;
  std::deque<v1::LogEntry> latest_logs_;
  size_t dropped_events_ = 0;
  // The hashes of the errors that have left `latest_logs_` in this step.
  absl::flat_hash_set<size_t> errors_;
  size_t dropped_error_bytes_ = 0;
  absl::flat_hash_set<std::string> reported_not_held_;
  std::map<std::string, Lasts> not_held_;
};

}  // namespace retake
