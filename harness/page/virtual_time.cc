#include "harness/page/virtual_time.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "base/protobuf.h"

namespace retake {
namespace {

// Blink rounds a frame time that is not on this grid up or down at random.
constexpr int64_t kFrameGridUs = 100;
// Frame times run ahead of the browser's time, which animations would otherwise follow between frames.
constexpr int64_t kFrameLeadUs = 100'000;
// A smaller gain is the sum of the microseconds spent on running tasks, whose number varies.
constexpr int64_t kLeastGainMs = 8;
constexpr absl::Duration kVideoPollPeriod = absl::Milliseconds(10);
constexpr absl::Duration kExpiryWait = absl::Milliseconds(20);

// CDP takes milliseconds and truncates them.
double AsMilliseconds(int64_t us) { return (static_cast<double>(us) + 0.4) / 1000; }

}  // namespace

VirtualTime::VirtualTime(PageContext& context, Tabs& tabs) : context_(context), tabs_(tabs) {
  tabs.OnAttach([this](const Target& target) {
    if (target.kind != Target::kTab) return;
    context_.cdp.Post(target.session, "Emulation.setVirtualTimePolicy", Policy("pause"),
                      [this](const auto&) { ++upsets_; });
  });
  context_.cdp.On("Runtime.executionContextsCleared", [this](auto&, auto&) { ++upsets_; });
  context_.cdp.On("Emulation.virtualTimeBudgetExpired", [this](const cdp::SessionId& session, auto&) {
    if (const std::shared_ptr<Tab> tab = tabs_.TabOf(session)) tab->spending = false;
  });
}

JsonObject VirtualTime::Policy(const char* name) const {
  // Used by a process that has no virtual time yet.
  const int64_t now_ms = absl::ToUnixMillis(FromTimestamp(context_.settings.start_time())) + context_.page_time();
  return {{"policy", name}, {"initialVirtualTime", (static_cast<double>(now_ms) + 0.4) / 1000}};
}

absl::Status VirtualTime::Grant(Tab& tab, int64_t us) {
  TabTime& time = tab_times_[tab.number];
  JsonObject policy = Policy("advance");
  policy["budget"] = AsMilliseconds(us);
  policy["maxVirtualTimeTaskStarvationCount"] = 1000;
  const absl::StatusOr<Json> granted =
      context_.cdp.Call(tab.session, "Emulation.setVirtualTimePolicy", std::move(policy));
  tab.spending = granted.ok();
  if (!granted.ok()) return cdp::UnlessGone(granted.status());

  time.base_us = std::llround((*granted)["virtualTimeTicksBase"].number() * 1000);
  const ProcessTime& process =
      process_times_.try_emplace(time.base_us, ProcessTime{context_.page_time()}).first->second;
  const int64_t origin_us =
      (time.base_us / kFrameGridUs * kFrameGridUs) + kFrameLeadUs - (process.first_page_time * 1000);
  time.frame_origin_us = time.last_frame_us == 0 ? origin_us : std::max(time.frame_origin_us, origin_us);
  return absl::OkStatus();
}

// A budget is stranded when a new tab pauses its process, and lost when a commit replaces its frame. Both happen only
// while tasks are being run. Budgets that are due at one instant expire together, so another one mends either.
absl::Status VirtualTime::Spend(Tab& tab, int64_t us) {
  const auto spent = [&] { return !tab.spending || tabs_.Find(tab.session) == nullptr; };
  for (int owed = 1; owed > 0;) {
    const auto upset = [&, before = upsets_] { return us == 1 && upsets_ != before; };
    RETURN_IF_ERROR(Grant(tab, us));
    RETURN_IF_ERROR(context_.cdp.Expect([&] { return spent() || upset(); }, "the page's scripts"));
    ASSIGN_OR_RETURN(const bool came, context_.cdp.WaitUntil(spent, absl::Now() + kExpiryWait, "the page's scripts"));
    // If it was only slow, its expiry may strand the next in turn.
    owed = came ? owed - 1 : 2;
  }
  return absl::OkStatus();
}

absl::Status VirtualTime::Advance(int64_t ms) {
  std::set<int64_t> moved;
  for (const std::shared_ptr<Tab>& tab : std::vector(tabs_.all())) {
    const int64_t base_us = tab_times_[tab->number].base_us;
    if (!moved.insert(base_us).second) continue;
    const int64_t gain_ms = std::exchange(process_times_[base_us].gain_ms, 0);
    RETURN_IF_ERROR(Spend(*tab, std::max<int64_t>(1, (ms - (gain_ms < kLeastGainMs ? 0 : gain_ms)) * 1000)));
  }
  return absl::OkStatus();
}

void VirtualTime::Compare(const Tab& tab, int64_t browser_time) {
  const int64_t now_ms = absl::ToUnixMillis(FromTimestamp(context_.settings.start_time())) + context_.page_time();
  process_times_[tab_times_[tab.number].base_us].gain_ms = browser_time - now_ms;
}

absl::StatusOr<Json> VirtualTime::Draw(Tab& tab, int64_t offset_us, JsonObject params) {
  TabTime& time = tab_times_[tab.number];
  time.last_frame_us =
      std::max(time.last_frame_us + kFrameGridUs, time.frame_origin_us + (context_.page_time() * 1000) + offset_us);
  return AwaitFrame(tab, BeginFrame(tab, time.last_frame_us, std::move(params)));
}

absl::StatusOr<Json> VirtualTime::DrawAside(Tab& tab) {
  TabTime& time = tab_times_[tab.number];
  time.last_frame_us += kFrameGridUs;
  time.frame_origin_us += kFrameGridUs;
  return AwaitFrame(tab, BeginFrame(tab, time.last_frame_us));
}

cdp::Connection::Pending VirtualTime::Redraw(const Tab& tab) {
  return BeginFrame(tab, tab_times_[tab.number].last_frame_us + 1);
}

// A frame waits for a video's first picture, which waits for the page's tasks. They run after such a frame in any case,
// so that its speed changes no order.
absl::StatusOr<Json> VirtualTime::AwaitFrame(Tab& tab, const cdp::Connection::Pending& frame) {
  for (bool drawn = !tab.has_video; !drawn;) {
    ASSIGN_OR_RETURN(drawn, context_.cdp.WaitUntil([&] { return frame.result->has_value(); },
                                                   absl::Now() + kVideoPollPeriod, "a frame with a video"));
    RETURN_IF_ERROR(RunTasks(tab));
  }
  return context_.cdp.Await(frame);
}

cdp::Connection::Pending VirtualTime::BeginFrame(const Tab& tab, int64_t time_us, JsonObject params) {
  params["frameTimeTicks"] = AsMilliseconds(time_us);
  params["interval"] = kTickMs;
  return context_.cdp.Send(tab.session, "HeadlessExperimental.beginFrame", std::move(params));
}

}  // namespace retake
