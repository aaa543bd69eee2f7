#include "service/http/session_pages.h"

#include <absl/base/thread_annotations.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>
#include <absl/strings/strip.h>
#include <absl/time/clock.h>

#include "recorder/transcript_writer.h"
#include "report/page.h"
#include "report/requests.h"
#include "service/http/session_list.h"

namespace retake::http {
namespace {

// One server-sent event.
std::string EventText(absl::string_view json) { return absl::StrCat("data: ", json, "\n\n"); }

Response EventStream(std::function<void(const Send&)> stream) {
  return {.content_type = "text/event-stream", .headers = {{"X-Accel-Buffering", "no"}}, .stream = std::move(stream)};
}

}  // namespace

class SessionPages::State {
 public:
  explicit State(std::filesystem::path folder) : list_(std::move(folder)) {}

  void Note(const std::string& name, bool running) {
    const absl::MutexLock lock(&mutex_);
    if (running) running_.insert(name);
    if (!running) running_.erase(name);
    ++changes_;
  }

  absl::StatusOr<Response> List(const Request& request) {
    size_t limit = 100;
    if (request.query.contains("limit") && !absl::SimpleAtoi(request.query.at("limit"), &limit)) {
      return absl::InvalidArgumentError("limit must be a whole number");
    }
    if (ValueOf(request.headers, "accept") != "text/event-stream") {
      return JsonResponse(list_.Json(Now().running, limit) + "\n");
    }
    return EventStream([this, limit](const Send& send) {
      std::string sent;
      for (Moment moment = Now();; moment = After(moment)) {
        const std::string list = list_.Json(moment.running, limit);
        if (!send(std::exchange(sent, list) == list ? "" : EventText(list))) return;
        absl::SleepFor(absl::Milliseconds(100));  // Busy sessions make changes faster than anyone can read them.
      }
    });
  }

  absl::StatusOr<Response> Card(const Request& request) const {
    RETURN_IF_ERROR(list_.Find(request.rest).status());
    Page page("live");
    page.AddData("name", JsonString(request.rest));
    return HtmlResponse(std::move(page).Render());
  }

  // NAME/events, NAME/requests/NUMBER or NAME/pictures/PICTURE.
  absl::StatusOr<Response> Part(const Request& request) {
    std::pair<absl::string_view, absl::string_view> parts = absl::StrSplit(request.rest, absl::MaxSplits('/', 1));
    ASSIGN_OR_RETURN(const std::filesystem::path path, list_.Find(parts.first));
    if (parts.second == "events") return EventStream([this, path](const Send& send) { Follow(path, send); });
    if (uint32_t number = 0;
        absl::ConsumePrefix(&parts.second, "requests/") && absl::SimpleAtoi(parts.second, &number)) {
      ASSIGN_OR_RETURN(const std::string json, RequestForCard(path, number));
      return JsonResponse(json + "\n");
    }
    if (!absl::ConsumePrefix(&parts.second, "pictures/")) return absl::NotFoundError("there is no such route");
    ASSIGN_OR_RETURN(std::string picture, ReadPicture(path, parts.second));
    return Response{"image/png", std::move(picture), 200, {{"Cache-Control", "private, max-age=86400, immutable"}}};
  }

 private:
  struct Moment {
    uint64_t changes;
    std::set<std::string> running;
  };

  Moment Now() {
    const absl::MutexLock lock(&mutex_);
    return {changes_, running_};
  }

  // Waits for a change, but not for long: the client may go, and other programs may write into the folder.
  Moment After(const Moment& moment) {
    const auto changed = [&]() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) { return changes_ != moment.changes; };
    const absl::MutexLock lock(&mutex_);
    mutex_.AwaitWithTimeout(absl::Condition(&changed), absl::Milliseconds(500));
    return {changes_, running_};
  }

  // Sends the transcript's records from the start, and its state whenever it has caught up and that has changed.
  void Follow(const std::filesystem::path& path, const Send& send) {
    TranscriptTail tail(path);
    bool finished = false;
    std::string sent;
    for (Moment moment = Now(); send(""); moment = After(moment)) {
      // Asked first, so that a session which ends meanwhile is not taken for one that was cut short.
      const bool running = moment.running.contains(path.filename()) || IsBeingWritten(path);
      const absl::Status read = tail.Advance([&](const v1::Record& record) {
        finished = record.has_end();
        const bool shown = record.has_header() || record.has_step_start() || record.has_step() || finished;
        return !shown || send(EventText(JsonLine(record)));
      });
      if (!read.ok() && !running) {
        send(EventText(absl::StrCat(R"({"state":"damaged","fault":)", JsonString(read.message()), "}")));
        return;
      }
      const std::string state = finished ? "finished" : running ? "running" : "unfinished";
      if (std::exchange(sent, state) != state) send(EventText(absl::StrCat(R"({"state":")", state, "\"}")));
      if (finished) return;
    }
  }

  SessionList list_;
  absl::Mutex mutex_;
  std::set<std::string> running_ ABSL_GUARDED_BY(mutex_);
  uint64_t changes_ ABSL_GUARDED_BY(mutex_) = 0;
};

SessionPages::SessionPages(std::filesystem::path folder) : state_(std::make_unique<State>(std::move(folder))) {}

SessionPages::~SessionPages() = default;

void SessionPages::AddRoutes(Server& server) {
  server.Route("GET", "/", [](const Request&) { return HtmlResponse(Page("list").Render()); });
  server.Route("GET", "/sessions/*", std::bind_front(&State::Card, state_.get()));
  server.Route("GET", "/api/sessions", std::bind_front(&State::List, state_.get()));
  server.Route("GET", "/api/sessions/*", std::bind_front(&State::Part, state_.get()));
  const auto script = [](const Request&) {
    return Response{
        "text/javascript; charset=utf-8", std::string(CardScript()), 200, {{"Access-Control-Allow-Origin", "*"}}};
  };
  server.Route("GET", "/card.js", script, Access::kPublic);
}

void SessionPages::Progressed(const std::filesystem::path& transcript) { state_->Note(transcript.filename(), true); }

void SessionPages::Ended(const std::filesystem::path& transcript) { state_->Note(transcript.filename(), false); }

}  // namespace retake::http
