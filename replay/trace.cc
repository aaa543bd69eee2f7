#include "replay/trace.h"

#include <map>

#include <absl/strings/str_cat.h>
#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>

#include "base/protobuf.h"
#include "base/text.h"
#include "harness/actions/table.h"
#include "recorder/describe.h"

namespace retake {
namespace {

constexpr size_t kMaxMarkName = 200;

// Times are whole microseconds, so that a slice's children end inside it.
class Trace {
 public:
  enum Track { kSteps = 1, kRequests, kLogs };

  explicit Trace(const std::string& name) {
    Add("M", kSteps, "process_name", 0, {{"args", {{"name", name}}}});
    for (const auto& [track, title] : {std::pair(kSteps, "Steps"), {kRequests, "Requests"}, {kLogs, "Logs"}}) {
      Add("M", track, "thread_name", 0, {{"args", {{"name", title}}}});
    }
  }

  void Slice(const std::string& name, int64_t start, int64_t duration, boost::json::object args = {}) {
    Add("X", kSteps, name, start, {{"dur", duration}, {"args", std::move(args)}});
  }

  void Mark(Track track, absl::string_view name, int64_t time, boost::json::object args = {}) {
    Add("i", track, Shorten(name, kMaxMarkName), time, {{"s", "t"}, {"args", std::move(args)}});
  }

  std::string Json() const {
    return absl::StrCat(R"({"displayTimeUnit":"ms","traceEvents":)", serialize(events_), "}\n");
  }

 private:
  void Add(const char* phase, Track track, const std::string& name, int64_t time, boost::json::object event) {
    event.insert({{"ph", phase}, {"name", name}, {"ts", time}, {"pid", 1}, {"tid", static_cast<int>(track)}});
    events_.push_back(std::move(event));
  }

  boost::json::array events_;
};

int64_t Microseconds(double ms) {
  return absl::ToInt64Microseconds(absl::Milliseconds(ms > 0 ? std::min(ms, 1e12) : 0));
}

// Returns the step's end.
int64_t AddStep(Trace& trace, const v1::Step& step, int64_t start) {
  const v1::Timing& timing = step.timing();
  boost::json::object args{{"url", step.url()}, {"page_clock_ms", Microseconds(timing.page_clock_ms()) / 1000}};
  if (step.has_error()) args["error"] = step.error().message();
  const int64_t duration = Microseconds(timing.total_ms());
  trace.Slice(absl::StrCat(step.index(), " ", Describe(step.action())), start, duration, std::move(args));
  int64_t at = start;
  for (const auto& [name, ms] : {std::pair("queue", timing.queue_ms()),
                                 {"input", timing.input_ms()},
                                 {"network", timing.network_ms()},
                                 {"page", timing.page_ms()},
                                 {"capture", timing.capture_ms()},
                                 {"write", timing.write_ms()}}) {
    const int64_t part = Microseconds(ms);
    if (part > 0) trace.Slice(name, std::exchange(at, at + part), part);
  }
  return start + duration;
}

}  // namespace

std::string TraceJson(const Recording& recording) {
  Trace trace(ValidUtf8(recording.path().filename().string()));
  std::multimap<uint32_t, const v1::Exchange*> exchanges;
  for (const v1::Exchange& exchange : recording.exchanges()) exchanges.emplace(exchange.step(), &exchange);

  int64_t end = 0;
  for (const v1::Step& step : recording.steps()) {
    const absl::Time origin = FromTimestamp(recording.steps().front().timing().started_at());
    const absl::Duration since = FromTimestamp(step.timing().started_at()) - origin;
    // A step that was queued behind another began before that one ended, and slices may not overlap.
    const int64_t start = std::max(end, Microseconds(absl::ToDoubleMilliseconds(since)));
    end = AddStep(trace, step, start);
    for (auto [at, last] = exchanges.equal_range(step.index()); at != last; ++at) {
      const v1::Exchange& exchange = *at->second;
      trace.Mark(Trace::kRequests, absl::StrCat(exchange.method(), " ", exchange.url()), start,
                 {{"status", exchange.status()}, {"failure", exchange.failure()}, {"sent_tick", exchange.sent_tick()}});
    }
    for (const v1::LogEntry& entry : step.logs()) trace.Mark(Trace::kLogs, Describe(entry), end);
    for (const v1::Event& event : step.events()) trace.Mark(Trace::kLogs, Describe(event), end);
  }
  return trace.Json();
}

}  // namespace retake
