#pragma once

#include <atomic>
#include <filesystem>
#include <functional>
#include <memory>
#include <mutex>
#include <string>

#include <absl/base/thread_annotations.h>
#include <absl/container/flat_hash_map.h>

#include "harness/session/browser_pool.h"
#include "service/sessions/hosted_session.h"
#include "service/sessions/listings.h"
#include "service/sessions/metrics.h"
#include "service/sessions/transcript_folder.h"

namespace retake {

struct RegistryOptions {
  // What every session gets, but for its pool and its transcript.
  SessionOptions session;
  std::filesystem::path folder;
  // Past this size the oldest transcripts are deleted, as by TranscriptFolder::Trim. Zero: never.
  uint64_t max_folder_bytes = 0;
  int max_sessions = 16;
  absl::Duration idle_timeout = absl::Minutes(10);
  // Called on a session's thread with its transcript: when a step has begun or ended there, and when it is finished.
  std::function<void(const std::filesystem::path&)> on_progress = [](const std::filesystem::path&) {};
  std::function<void(const std::filesystem::path&)> on_end = [](const std::filesystem::path&) {};
};

// The sessions of a service: those that are open, and those that ended lately. Thread-safe.
class Registry {
 public:
  // A place for a session that is not yet in the registry, such as one that is replaying.
  struct Reservation {
    std::string id;
    Capacity::Slot slot;
    SessionOptions options;
  };

  // Prepares the folder, and starts a spare browser.
  static absl::StatusOr<std::unique_ptr<Registry>> Create(RegistryOptions options);
  ~Registry() { Stop(); }

  // A new session, which waits for its launch; or the one that `request_id` opened before. Fails as Capacity::Take.
  absl::StatusOr<std::shared_ptr<HostedSession>> Open(const std::string& request_id);

  absl::StatusOr<Reservation> Reserve();
  // Hosts a session that was made from the reservation's options, and has a browser open.
  std::shared_ptr<HostedSession> Adopt(Reservation reservation, std::unique_ptr<Session> session, v1::Size viewport);
  // For a reservation whose session has finished without being adopted.
  void Release(Reservation reservation) const;

  // NOT_FOUND for an unknown id, and FAILED_PRECONDITION if only its transcript is left.
  absl::StatusOr<std::shared_ptr<HostedSession>> Find(const std::string& id) const;

  // Ends every session, and waits until their transcripts are finished. None opens afterwards.
  void Stop();

  const TranscriptFolder& folder() const { return folder_; }
  Listings& listings() const { return listings_; }
  Capacity& capacity() { return capacity_; }
  Metrics& metrics() { return metrics_; }

 private:
  explicit Registry(RegistryOptions options);

  std::shared_ptr<HostedSession> Host(Reservation reservation, std::unique_ptr<Session> session, v1::Size viewport)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  // Holds the folder to its size, and spares `transcript`. For a session that goes on, it does so only now and then.
  void TrimFolder(const std::filesystem::path& transcript, bool has_ended) const;
  void ForgetOldSessions() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  const RegistryOptions options_;
  const TranscriptFolder folder_;
  mutable std::atomic<int64_t> next_trim_seconds_ = 0;
  mutable Listings listings_;
  Capacity capacity_;
  Metrics metrics_;
  BrowserPool pool_;

  mutable std::mutex mutex_;
  absl::flat_hash_map<std::string, std::shared_ptr<HostedSession>> sessions_ ABSL_GUARDED_BY(mutex_);
  absl::flat_hash_map<std::string, std::weak_ptr<HostedSession>> sessions_by_launch_ ABSL_GUARDED_BY(mutex_);
  bool stopped_ ABSL_GUARDED_BY(mutex_) = false;
};

}  // namespace retake
