#include "harness/network/worker_answers.h"

#include <algorithm>

namespace retake {
namespace {

// An answer whose request has not been announced by then is for one that Retake does not see.
constexpr absl::Duration kMatchWait = absl::Milliseconds(500);

}  // namespace

WorkerAnswers::WorkerAnswers(PageContext& context, Runtime& runtime, const OpenRequests& open,
                             std::function<void(const cdp::SessionId&)> on_hurry)
    : context_(context), runtime_(runtime), open_(open), on_hurry_(std::move(on_hurry)) {
  const auto named = [this](const World& worker, int64_t id) {
    return std::ranges::find_if(answers_,
                                [&](const Answer& answer) { return answer.worker == worker && answer.id == id; });
  };
  runtime.On("answerBegun", [this, named](const World& worker, const Json& message) {
    const int64_t id = message["id"].integer();
    const std::string url = message["url"].text();
    answers_.push_back({worker, id, message["method"].text(), url.substr(0, url.find('#'))});
    Match();
    context_.cdp.At(absl::Now() + kMatchWait, [this, named, worker, id] {
      const auto answer = named(worker, id);
      if (answer != answers_.end() && answer->request_id.empty()) Hurry(*answer);
    });
  });
  runtime.On("answerReady", [this, named](const World& worker, const Json& message) {
    if (const auto answer = named(worker, message["id"].integer()); answer != answers_.end()) answer->ready = true;
  });
  runtime.On("workerFetch", [this](const World& worker, const Json& message) {
    if (message["activated"].boolean()) active_workers_.insert(worker.session);
  });
}

void WorkerAnswers::Match() {
  answers_.remove_if([&](const Answer& answer) { return answer.hurried && answer.ready; });
  for (Answer& answer : answers_) {
    if (answer.hurried) continue;
    if (!answer.request_id.empty()) {
      // The page has given the request up.
      if (!open_.contains(answer.request_id)) {
        runtime_.Start(answer.worker, CallExpression("__retake.releaseAnswer", {answer.id, false}));
        answer.hurried = answer.ready = true;
      }
      continue;
    }
    const Request* first = nullptr;
    for (const auto& [id, request] : open_) {
      const bool fits = !request->hop && request->state != Request::kExpected && request->url == answer.url &&
                        request->method == answer.method && request->announcer != answer.worker.session;
      if (fits && !IsTaken(*request) && (first == nullptr || request->order < first->order)) first = request.get();
    }
    if (first == nullptr) continue;
    answer.request_id = first->id;
    context_.expected.Meet(SendingKey(first->id));
    if (first->delivery != Request::kInTurn) Hurry(answer);
  }
}

bool WorkerAnswers::IsHurried(const cdp::SessionId& worker) const {
  return !active_workers_.contains(worker) || std::ranges::any_of(answers_, [&](const Answer& answer) {
    return answer.worker.session == worker && answer.hurried && !answer.ready;
  });
}

bool WorkerAnswers::IsReady(const Request& request) const {
  const Answer* answer = Find(request);
  return answer != nullptr && answer->ready && !answer->hurried;
}

void WorkerAnswers::Release(const Request& request) {
  const Answer* answer = Find(request);
  runtime_.Start(answer->worker, CallExpression("__retake.releaseAnswer", {answer->id, false}));
  answers_.remove_if([&](const Answer& other) { return &other == answer; });
}

const WorkerAnswers::Answer* WorkerAnswers::Find(const Request& request) const {
  const auto found = std::ranges::find(answers_, request.id, &Answer::request_id);
  return found == answers_.end() ? nullptr : &*found;
}

void WorkerAnswers::Hurry(Answer& answer) {
  if (std::exchange(answer.hurried, true)) return;
  runtime_.Start(answer.worker, CallExpression("__retake.releaseAnswer", {answer.id, true}));
  on_hurry_(answer.worker.session);
}

}  // namespace retake
