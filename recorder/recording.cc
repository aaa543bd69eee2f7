#include "recorder/recording.h"

#include <algorithm>
#include <map>

#include <absl/strings/str_cat.h>

#include "base/text.h"
#include "recorder/action_fields.h"
#include "recorder/format.h"
#include "recorder/stand_in.h"

namespace retake {
namespace {

// In version 1, all the text of an action that is marked as secret is one stand-in, but for its final newlines.
void MigrateFromVersion1(std::vector<v1::Step>& steps) {
  std::vector<std::string> stand_ins;
  for (v1::Step& step : steps) {
    v1::Action& action = *step.mutable_action();
    if (!action.type().secret() && !action.fill().secret()) continue;
    const std::string& text = *EnteredText(action);
    const std::string stand_in = text.substr(0, text.find_last_not_of("\r\n") + 1);
    if (stand_in.empty()) continue;
    if (std::ranges::count(stand_ins, stand_in) == 0) stand_ins.push_back(stand_in);
    v1::StandIn& place = *action.add_stand_ins();
    place.set_number(std::ranges::find(stand_ins, stand_in) - stand_ins.begin() + 1);
    place.set_size(stand_in.size());
  }
}

}  // namespace

absl::StatusOr<std::shared_ptr<const Recording>> Recording::Open(const std::filesystem::path& path,
                                                                 const RecordEditor& edit) {
  ASSIGN_OR_RETURN(TranscriptReader reader, TranscriptReader::Open(path));
  return std::shared_ptr<const Recording>(new Recording(std::move(reader), edit));
}

Recording::Recording(TranscriptReader reader, const RecordEditor& edit) : reader_(std::move(reader)) {
  std::map<uint32_t, v1::Exchange> exchanges;
  // By the position of each launch among the steps.
  std::map<size_t, v1::StorageState> storage;
  for (uint64_t offset = 0; offset < reader_.size();) {
    const uint64_t start = offset;
    absl::StatusOr<v1::Record> record = reader_.Read(offset);
    if (!record.ok()) {
      fault_ = record.status();
      break;
    }
    if (edit) edit(*record);
    switch (record->kind_case()) {
      case v1::Record::kHeader:
        if (start == 0) header_ = std::move(*record->mutable_header());
        break;
      case v1::Record::kBlob:
        blob_offsets_.emplace(record->blob().id(), start);
        break;
      case v1::Record::kStepStart:
        running_ = std::move(*record->mutable_step_start());
        if (running_->action().has_launch()) storage[steps_.size()];
        break;
      case v1::Record::kStep:
        running_.reset();
        if (first_gap_ == 0 && FindEvent(record->step(), v1::EVENT_KIND_NOT_RECORDED))
          first_gap_ = record->step().index();
        steps_.push_back(std::move(*record->mutable_step()));
        break;
      case v1::Record::kExchange:
        exchanges[record->exchange().number()].Swap(record->mutable_exchange());
        break;
      case v1::Record::kStreamEvent:
        stream_events_.push_back(std::move(*record->mutable_stream_event()));
        break;
      case v1::Record::kStorage:
        if (!storage.empty()) storage.rbegin()->second.MergeFrom(record->storage());
        break;
      case v1::Record::kEnd:
        end_ = std::move(*record->mutable_end());
        break;
      case v1::Record::KIND_NOT_SET:  // A later version's addition, which its format version says we may pass over.
        break;
    }
  }
  for (auto& [number, exchange] : exchanges) exchanges_.push_back(std::move(exchange));
  if (header_.format_version() == 1) MigrateFromVersion1(steps_);
  for (const auto& [position, state] : storage) {
    if (position >= steps_.size() || state.ByteSizeLong() == 0) continue;
    steps_[position].mutable_action()->mutable_launch()->mutable_settings()->mutable_storage_state()->MergeFrom(state);
  }
}

std::string Recording::Caveat() const {
  if (fault_.ok() && end_) {
    return first_gap_ == 0
               ? ""
               : absl::StrCat(path().string(), " has a gap: step ", first_gap_, " ran, but could not be recorded");
  }
  std::string caveat =
      absl::IsDataLoss(fault_) ? std::string(fault_.message()) : absl::StrCat(path().string(), " is unfinished");
  if (absl::IsOutOfRange(fault_)) caveat = absl::StrCat(fault_.message(), ", so it is unfinished");
  absl::StrAppend(&caveat, "; it has ", CountOf(steps_.size(), "whole step"));
  if (running_) {
    absl::StrAppend(&caveat, ", and step ", running_->index(), " (", ActionName(running_->action()), ") was running");
  }
  return caveat;
}

absl::StatusOr<std::string> Recording::ReadBlob(absl::string_view id) const {
  const auto found = blob_offsets_.find(id);
  if (found == blob_offsets_.end()) {
    return absl::NotFoundError(absl::StrCat(path().string(), ": no blob \"", Shorten(id, 80), "\""));
  }
  uint64_t offset = found->second;
  ASSIGN_OR_RETURN(v1::Record record, reader_.Read(offset));
  return UnpackBlob(std::move(*record.mutable_blob()));
}

}  // namespace retake
