#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <absl/container/flat_hash_map.h>

#include "recorder/transcript_reader.h"

namespace retake {

// A transcript, opened for use. Blobs stay in the file until they are asked for. Immutable, and so thread-safe.
// A torn or damaged file opens with the whole records before the fault: see fault().
class Recording {
 public:
  using RecordEditor = std::function<void(v1::Record&)>;

  // `edit`, if given, may change each record as it is read.
  static absl::StatusOr<std::shared_ptr<const Recording>> Open(const std::filesystem::path& path,
                                                               const RecordEditor& edit = nullptr);

  const std::filesystem::path& path() const { return reader_.path(); }
  const v1::Header& header() const { return header_; }

  // The steps that ended. Each names its picture by blob_id, and a launch has the storage that its run used.
  const std::vector<v1::Step>& steps() const { return steps_; }

  // The last record of each exchange, in the order in which the requests were sent.
  const std::vector<v1::Exchange>& exchanges() const { return exchanges_; }
  const std::vector<v1::StreamEvent>& stream_events() const { return stream_events_; }

  // Absent if the file is unfinished.
  const std::optional<v1::End>& end() const { return end_; }

  // The action that had begun and not ended when the file stops.
  const std::optional<v1::StepStart>& running() const { return running_; }

  // OK if every byte belongs to a whole record. Otherwise as TranscriptReader::Read.
  const absl::Status& fault() const { return fault_; }

  // Whether a record is damaged or torn, or a step was not recorded whole. A file may be unfinished without this.
  bool HasLostData() const { return !fault_.ok() || first_gap_ != 0; }
  // A line for the user if the file is unfinished or has lost data. Otherwise empty.
  std::string Caveat() const;

  absl::StatusOr<std::string> ReadBlob(absl::string_view id) const;

 private:
  Recording(TranscriptReader reader, const RecordEditor& edit);

  TranscriptReader reader_;
  v1::Header header_;
  std::vector<v1::Step> steps_;
  std::vector<v1::Exchange> exchanges_;
  std::vector<v1::StreamEvent> stream_events_;
  std::optional<v1::End> end_;
  std::optional<v1::StepStart> running_;
  absl::Status fault_;
  // The first step that was not recorded whole, or 0.
  uint32_t first_gap_ = 0;
  absl::flat_hash_map<std::string, uint64_t> blob_offsets_;
};

}  // namespace retake
