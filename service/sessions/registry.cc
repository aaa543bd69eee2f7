#include "service/sessions/registry.h"

#include <algorithm>
#include <vector>

#include <absl/strings/str_cat.h>
#include <absl/time/clock.h>

#include "base/text.h"

namespace retake {
namespace {

// How long, and for how many, a session that has ended still answers retries.
constexpr absl::Duration kEndedSessionLife = absl::Minutes(10);
constexpr size_t kMaxEndedSessions = 1000;
constexpr int64_t kSecondsBetweenTrims = 5;

constexpr char kStopReason[] = "the service stopped";

}  // namespace

Registry::Registry(RegistryOptions options)
    : options_(std::move(options)), folder_(options_.folder), capacity_(options_.max_sessions) {}

absl::StatusOr<std::unique_ptr<Registry>> Registry::Create(RegistryOptions options) {
  std::unique_ptr<Registry> registry(new Registry(std::move(options)));
  RETURN_IF_ERROR(registry->folder_.Prepare());
  registry->TrimFolder({}, /*has_ended=*/true);
  registry->pool_.Warm(registry->options_.session.browser);
  return registry;
}

absl::StatusOr<std::shared_ptr<HostedSession>> Registry::Open(const std::string& request_id) {
  const std::lock_guard lock(mutex_);
  if (const auto earlier = sessions_by_launch_.find(request_id); earlier != sessions_by_launch_.end()) {
    std::shared_ptr<HostedSession> session = earlier->second.lock();
    if (session && !session->never_launched()) return session;
  }
  ASSIGN_OR_RETURN(Reservation reservation, Reserve());
  auto session = std::make_unique<Session>(reservation.options);
  std::shared_ptr<HostedSession> hosted = Host(std::move(reservation), std::move(session), {});
  if (!request_id.empty()) sessions_by_launch_[request_id] = hosted;
  return hosted;
}

absl::StatusOr<Registry::Reservation> Registry::Reserve() {
  Reservation reservation{.id = TranscriptFolder::NewSessionId(), .options = options_.session};
  ASSIGN_OR_RETURN(reservation.slot, capacity_.Take());
  const std::filesystem::path transcript = folder_.PathFor(reservation.id);
  reservation.options.pool = &pool_;
  reservation.options.transcript = transcript;
  reservation.options.on_step_start = [this, transcript](const v1::StepStart&) { options_.on_progress(transcript); };
  return reservation;
}

std::shared_ptr<HostedSession> Registry::Adopt(Reservation reservation, std::unique_ptr<Session> session,
                                               v1::Size viewport) {
  options_.on_progress(reservation.options.transcript);
  const std::lock_guard lock(mutex_);
  return Host(std::move(reservation), std::move(session), std::move(viewport));
}

void Registry::Release(Reservation reservation) const {
  reservation.slot.reset();
  TrimFolder(reservation.options.transcript, /*has_ended=*/true);
  options_.on_end(reservation.options.transcript);
}

void Registry::TrimFolder(const std::filesystem::path& transcript, bool has_ended) const {
  const int64_t now = absl::ToUnixSeconds(absl::Now());
  if (options_.max_folder_bytes == 0 || (!has_ended && now < next_trim_seconds_)) return;
  next_trim_seconds_ = now + kSecondsBetweenTrims;
  folder_.Trim(options_.max_folder_bytes, transcript);
}

std::shared_ptr<HostedSession> Registry::Host(Reservation reservation, std::unique_ptr<Session> session,
                                              v1::Size viewport) {
  ForgetOldSessions();
  metrics_.CountSession();
  const std::filesystem::path& transcript = reservation.options.transcript;
  const auto on_step = [this, transcript](const v1::Step& step) {
    metrics_.CountStep(step);
    TrimFolder(transcript, /*has_ended=*/false);
    options_.on_progress(transcript);
  };
  auto hosted = std::make_shared<HostedSession>(HostedSession::Setup{.id = reservation.id,
                                                                     .transcript = transcript,
                                                                     .capacity = &capacity_,
                                                                     .slot = std::move(reservation.slot),
                                                                     .idle_timeout = options_.idle_timeout,
                                                                     .on_step = on_step,
                                                                     .on_end =
                                                                         [this, transcript] {
                                                                           TrimFolder(transcript, /*has_ended=*/true);
                                                                           options_.on_end(transcript);
                                                                         }},
                                                std::move(session), std::move(viewport));
  if (stopped_) hosted->End(kStopReason);
  return sessions_[reservation.id] = std::move(hosted);
}

void Registry::ForgetOldSessions() {
  std::vector<std::pair<absl::Time, std::string>> ended;
  for (const auto& [id, session] : sessions_) {
    if (const std::optional<absl::Time> time = session->ended_at()) {
      session->AwaitEnd();  // Frees its thread's stack.
      ended.emplace_back(session->never_launched() ? absl::InfinitePast() : *time, id);
    }
  }
  std::ranges::sort(ended, std::greater());
  const absl::Time oldest = absl::Now() - kEndedSessionLife;
  for (size_t i = 0; i < ended.size(); ++i) {
    if (i >= kMaxEndedSessions || ended[i].first < oldest) sessions_.erase(ended[i].second);
  }
  absl::erase_if(sessions_by_launch_, [](const auto& entry) { return entry.second.expired(); });
}

absl::StatusOr<std::shared_ptr<HostedSession>> Registry::Find(const std::string& id) const {
  {
    const std::lock_guard lock(mutex_);
    if (const auto found = sessions_.find(id); found != sessions_.end()) return found->second;
  }
  if (folder_.Find(id + ".retake").ok()) {
    return absl::FailedPreconditionError("the session is closed, or belongs to another service: launch a new one");
  }
  return absl::NotFoundError(absl::StrCat("there is no session \"", Shorten(id, 100), "\""));
}

void Registry::Stop() {
  capacity_.Drain();
  std::vector<std::shared_ptr<HostedSession>> sessions;
  {
    const std::lock_guard lock(mutex_);
    stopped_ = true;
    for (const auto& [id, session] : sessions_) sessions.push_back(session);
  }
  // Without the lock, which the sessions' callbacks and other callers may need meanwhile.
  for (const auto& session : sessions) session->End(kStopReason);
  for (const auto& session : sessions) session->AwaitEnd();
}

}  // namespace retake
