#include "harness/page/journal.h"

#include <algorithm>
#include <utility>

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>

#include "base/text.h"
#include "recorder/describe.h"

namespace retake {
namespace {

constexpr int kFirstLogs = 700;
constexpr int kFirstLogsAndErrors = 900;
constexpr size_t kLatestLogs = 100;
constexpr int kMaxEvents = 100;
constexpr size_t kMaxDroppedErrorBytes = size_t{1} << 20;
constexpr int kMaxRequests = 2000;
constexpr size_t kMaxLogText = 4000;
constexpr size_t kMaxEventText = 500;
constexpr size_t kMaxAnswerText = 300;
constexpr size_t kMaxUrl = 2000;

// The browser draws a blob's UUID from a source that no seed reaches.
void MaskBlobIds(std::string& text) {
  constexpr absl::string_view kMask = "00000000-0000-0000-0000-000000000000";
  for (size_t at = text.find("blob:"); at != std::string::npos; at = text.find("blob:", at + 1)) {
    const size_t scheme_end = text.find('/', at);
    if (scheme_end == std::string::npos) return;
    const bool has_host = text.compare(scheme_end, 2, "//") == 0;
    const size_t start = (has_host ? text.find('/', scheme_end + 2) : scheme_end) + 1;
    const auto fits = [](char mask, char c) { return mask == '-' ? c == '-' : absl::ascii_isxdigit(c); };
    if (std::ranges::equal(kMask, absl::string_view(text).substr(start, kMask.size()), fits)) {
      text.replace(start, kMask.size(), kMask.data(), kMask.size());
    }
  }
}

}  // namespace

void Journal::Log(v1::LogEntry entry) {
  entry.set_text(Clean(entry.text(), kMaxLogText));
  entry.set_stack(Clean(entry.stack(), kMaxLogText));
  entry.set_url(Clean(entry.url(), kMaxUrl));
  entry.set_answer(Clean(entry.answer(), kMaxAnswerText));
  latest_logs_.push_back(std::move(entry));
  if (latest_logs_.size() <= kLatestLogs) return;
  KeepOrDrop(std::move(latest_logs_.front()));
  latest_logs_.pop_front();
}

void Journal::KeepOrDrop(v1::LogEntry entry) {
  std::string error = entry.level() == v1::LOG_LEVEL_ERROR ? Describe(entry) : "";
  const bool is_new_error =
      !error.empty() && !collected_.too_many_errors() && errors_.insert(std::hash<std::string>()(error)).second;
  if (collected_.logs_size() < (is_new_error ? kFirstLogsAndErrors : kFirstLogs)) {
    *collected_.add_logs() = std::move(entry);
    return;
  }
  collected_.set_dropped_logs(collected_.dropped_logs() + 1);
  if (!is_new_error) return;
  dropped_error_bytes_ += error.size();
  collected_.set_too_many_errors(dropped_error_bytes_ > kMaxDroppedErrorBytes);
  if (!collected_.too_many_errors()) collected_.add_dropped_errors(std::move(error));
}

v1::Event* Journal::Note(v1::EventKind kind, absl::string_view text, absl::string_view url) {
  // Whoever judges a run must hear of these, however much else happened.
  const bool is_judged =
      kind <= v1::EVENT_KIND_DOWNLOAD || kind == v1::EVENT_KIND_TAPE_MISS || kind == v1::EVENT_KIND_TAPE_WRITE;
  const bool has_room = is_judged ? std::ranges::count(collected_.events(), kind, &v1::Event::kind) < kMaxEvents
                                  : collected_.events_size() < kMaxEvents;
  if (!has_room) {
    ++dropped_events_;
    return nullptr;
  }
  v1::Event& event = *collected_.add_events();
  event.set_kind(kind);
  event.set_text(Clean(text, kMaxEventText));
  event.set_url(Clean(url, kMaxUrl));
  return &event;
}

void Journal::NoteShownBriefly(absl::string_view quote, const v1::Rect& box) {
  v1::Event& event = *collected_.add_events();
  event.set_kind(v1::EVENT_KIND_SHOWN_BRIEFLY);
  event.set_text(std::string(quote));
  *event.mutable_box() = box;
}

void Journal::Add(v1::RequestSummary request) {
  request.set_url(Clean(request.url(), kMaxUrl));
  if (collected_.requests_size() < kMaxRequests) *collected_.add_requests() = std::move(request);
}

void Journal::NoteNotHeld(absl::string_view name, Lasts lasts) {
  if (not_held_.size() < kMaxEvents) not_held_.emplace(Clean(name, kMaxEventText), lasts);
  if (reported_not_held_.size() >= kMaxEvents || !reported_not_held_.emplace(name).second) return;
  Note(v1::EVENT_KIND_NOT_HELD, absl::StrCat("A replay may not repeat ", name));
}

void Journal::NoteNewDocument() {
  std::erase_if(not_held_, [](const auto& entry) { return entry.second == Lasts::kForDocument; });
}

void Journal::MoveInto(v1::Step& step) {
  for (v1::LogEntry& entry : std::exchange(latest_logs_, {})) *collected_.add_logs() = std::move(entry);
  step.mutable_logs()->Swap(collected_.mutable_logs());
  step.mutable_events()->Swap(collected_.mutable_events());
  step.mutable_requests()->Swap(collected_.mutable_requests());
  step.set_dropped_logs(collected_.dropped_logs());
  step.set_dropped_events(std::exchange(dropped_events_, 0));
  step.mutable_dropped_errors()->Swap(collected_.mutable_dropped_errors());
  step.set_too_many_errors(collected_.too_many_errors());
  for (const auto& [name, lasts] : not_held_) step.add_not_held(name);
  collected_.Clear();
  errors_.clear();
  dropped_error_bytes_ = 0;
}

std::string Journal::Clean(absl::string_view text, size_t limit) const {
  std::string clean = Shorten(secrets_.Redact(text, Secrets::Place::kShown), limit);
  MaskBlobIds(clean);
  return clean;
}

}  // namespace retake
