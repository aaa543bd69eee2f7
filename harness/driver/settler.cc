#include "harness/driver/settler.h"

#include <algorithm>

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

namespace retake {
namespace {

constexpr int kTicksAfterActivity = 2;
// A long wait on a page that never rests draws about this many frames. Its timers all run, at their own times.
constexpr int64_t kFramesPerWait = 1000;
// The page time between two looks for an element.
constexpr int64_t kShortestLookMs = 6 * kTickMs;
constexpr int64_t kLongestLookMs = 32 * kTickMs;
constexpr size_t kMaxBusyNames = 5;

int64_t WholeTicks(int64_t ms) { return std::max<int64_t>(1, (ms + kTickMs - 1) / kTickMs) * kTickMs; }

}  // namespace

absl::Status Settler::Settle() {
  do {
    RETURN_IF_ERROR(RunUntilQuiet(/*spend_quiet_period=*/context_.is_virtual()));
  } while (gate_.ReleaseHolds());
  return absl::OkStatus();
}

absl::Status Settler::RunUntilQuiet(bool spend_quiet_period) {
  const v1::Settling& rule = context_.settling;
  ASSIGN_OR_RETURN(pending_, clock_.Flush(/*with_motion=*/false));
  if (rule.disabled()) {
    RETURN_IF_ERROR(Tick(kTickMs, Streams::Phase::kActing));
    return EndStep(/*at_limit=*/false);
  }

  // On the real clock, the time spent waiting for servers is not the page's.
  const auto now = [&] {
    return context_.page_time() -
           (context_.is_virtual() ? 0 : absl::ToInt64Milliseconds(context_.timer.spent(StepTimer::kNetwork)));
  };
  const int64_t limit = now() + rule.limit_ms();
  int64_t quiet_until = now() + rule.quiet_ms();
  clock_.TakeActivity();
  TakeActivity();
  owed_ticks_ = kTicksAfterActivity;
  for (bool first = true;; first = false) {
    const bool is_delayed =
        gate_.NextDelayed(/*awaited_only=*/true) != PendingWork::kNever || gate_.AwaitsServiceWorker();
    const bool goes_on = pending_.animating_for != PendingWork::kNever || gate_.KeepsStepGoing() ||
                         streams_.KeepsStepGoing() || is_delayed;
    const bool timer_due = pending_.awaited_timer <= quiet_until - now();
    const bool quiet = !timer_due && (now() >= quiet_until || !spend_quiet_period);
    if (!goes_on && quiet && owed_ticks_ == 0) return EndStep(/*at_limit=*/false);
    if (now() >= limit && !first) return EndStep(/*at_limit=*/goes_on || timer_due);

    const bool was_animating = pending_.animating_for != PendingWork::kNever;
    const int64_t stride = Stride((was_animating || is_delayed ? limit : quiet_until) - now());
    const bool ending = quiet && !goes_on && !first;
    RETURN_IF_ERROR(Tick(first ? kTickMs : std::min(stride, limit - now()),
                         ending ? Streams::Phase::kEnding : Streams::Phase::kSettling));
    if (TakeActivity() || was_animating || is_delayed) quiet_until = now() + rule.quiet_ms();
  }
}

absl::Status Settler::Wait(int64_t ms) {
  const int64_t end = context_.page_time() + ms;
  const int64_t least = WholeTicks(ms / kFramesPerWait);
  ASSIGN_OR_RETURN(pending_, clock_.Flush(/*with_motion=*/false));
  owed_ticks_ = kTicksAfterActivity;
  while (context_.page_time() < end) {
    const int64_t left = end - context_.page_time();
    const int64_t stride = gate_.KeepsStepGoing() ? kTickMs : std::max(least, Stride(left));
    RETURN_IF_ERROR(Tick(std::min(left, stride), Streams::Phase::kActing));
  }
  return absl::OkStatus();
}

absl::Status Settler::WaitForServers(int64_t ms) {
  if (context_.is_virtual() && (gate_.AwaitsServer() || streams_.AwaitsServer())) {
    const auto waiting = context_.timer.During(StepTimer::kNetwork);
    RETURN_IF_ERROR(
        context_.cdp.WaitUntil([] { return false; }, absl::Now() + absl::Milliseconds(ms), "a server").status());
  }
  return Wait(ms);
}

absl::Status Settler::WaitForChange(int64_t most) {
  ASSIGN_OR_RETURN(pending_, clock_.Flush(/*with_motion=*/true));
  return WaitForServers(std::min(most, std::max(kShortestLookMs, Stride(kLongestLookMs))));
}

absl::Status Settler::WaitBetweenKeys(int64_t ms) {
  ASSIGN_OR_RETURN(pending_, clock_.Flush(/*with_motion=*/true));
  owed_ticks_ = 0;
  for (const int64_t end = context_.page_time() + ms; context_.page_time() < end;) {
    const int64_t left = end - context_.page_time();
    RETURN_IF_ERROR(Tick(context_.is_virtual() ? std::min(left, Stride(left)) : kTickMs, Streams::Phase::kActing));
    if (!context_.is_virtual() && pending_.awaited_timer > left) break;
  }
  return absl::OkStatus();
}

absl::Status Settler::RunInPause(int64_t ms) {
  ASSIGN_OR_RETURN(pending_, clock_.Flush(/*with_motion=*/false));
  // The page gets what has come, answers it, and runs its timers. The last tick sends what those asked for.
  for (const int64_t stride : {kTickMs, kTickMs, std::max(kTickMs, ms - (3 * kTickMs)), kTickMs})
    RETURN_IF_ERROR(Tick(stride, Streams::Phase::kPausing));
  return absl::OkStatus();
}

absl::Status Settler::Tick(int64_t ms, Streams::Phase phase) {
  const auto working = context_.timer.During(StepTimer::kPage);
  texts_.NoteTimeToPass(ms);
  RETURN_IF_ERROR(clock_.Advance(ms));
  if (pending_.next_timer <= ms || pending_.has_workers) RETURN_IF_ERROR(clock_.Flush(/*with_motion=*/false).status());
  ASSIGN_OR_RETURN(const bool responses, gate_.Pass(/*in_pause=*/phase == Streams::Phase::kPausing));
  ASSIGN_OR_RETURN(const bool messages, streams_.Pass(phase));
  RETURN_IF_ERROR(clock_.Draw());
  const bool animation_ended = pending_.animating_for <= ms;
  ASSIGN_OR_RETURN(pending_, clock_.Flush(/*with_motion=*/true));
  const bool work_ran = clock_.TakeActivity();
  const bool happened = responses || messages || animation_ended || work_ran;
  owed_ticks_ = happened ? kTicksAfterActivity : std::max(owed_ticks_ - 1, 0);
  activity_ = activity_ || work_ran;
  return absl::OkStatus();
}

int64_t Settler::Stride(int64_t most) const {
  if (owed_ticks_ > 0 || pending_.needs_frames || gate_.HasPending() || streams_.KeepsStepGoing()) return kTickMs;
  const int64_t stride = WholeTicks(
      std::min({most, pending_.next_timer, pending_.animating_for, gate_.NextDelayed(/*awaited_only=*/false)}));
  // On the real clock things happen unasked.
  return context_.is_virtual() ? stride : std::min(stride, 3 * kTickMs);
}

bool Settler::TakeActivity() {
  const bool responses = gate_.TakeActivity();
  const bool messages = streams_.TakeActivity();
  return std::exchange(activity_, false) || responses || messages;
}

absl::Status Settler::ShowMedia() {
  RETURN_IF_ERROR(runtime_.EvaluateInFrames(*tabs_.current(), "__retake.showMedia()").status());
  RETURN_IF_ERROR(clock_.Flush(/*with_motion=*/false).status());
  return clock_.Draw();
}

absl::Status Settler::EndStep(bool at_limit) {
  if (pending_.lagging_media) RETURN_IF_ERROR(ShowMedia());
  RETURN_IF_ERROR(clock_.AwaitVideos());
  std::vector<std::string> busy = gate_.EndStep(at_limit);
  std::ranges::copy(streams_.EndStep(at_limit), std::back_inserter(busy));
  if (!at_limit) {
    for (const std::shared_ptr<Tab>& tab : tabs_.all()) runtime_.StartInFrames(*tab, "__retake.endStep(false)");
    return absl::OkStatus();
  }
  for (const std::shared_ptr<Tab>& tab : std::vector(tabs_.all())) {
    ASSIGN_OR_RETURN(const auto answers, runtime_.EvaluateInFrames(*tab, "__retake.endStep(true)"));
    for (const auto& [world, names] : answers) {
      for (const Json& name : names.items()) {
        if (std::ranges::count(busy, name.view()) == 0) busy.push_back(name.text());
      }
    }
  }
  if (busy.empty()) busy.emplace_back("a timer");
  if (busy.size() > kMaxBusyNames) {
    busy[kMaxBusyNames] = absl::StrCat(busy.size() - kMaxBusyNames, " more");
    busy.resize(kMaxBusyNames + 1);
  }
  context_.journal.Note(v1::EVENT_KIND_STILL_BUSY, absl::StrCat("After ", context_.settling.limit_ms(),
                                                                " ms of page time: ", absl::StrJoin(busy, "; ")));
  return absl::OkStatus();
}

}  // namespace retake
