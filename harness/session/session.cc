#include "harness/session/session.h"

#include <absl/cleanup/cleanup.h>
#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>
#include <absl/synchronization/mutex.h>

#include "harness/actions/settings.h"
#include "harness/actions/table.h"
#include "harness/actions/unused_mocks.h"
#include "harness/actions/validate.h"
#include "harness/network/url.h"
#include "harness/session/action_secrets.h"
#include "harness/session/browser_pool.h"
#include "harness/session/page_search.h"
#include "harness/session/pause.h"
#include "harness/session/step_log.h"
#include "harness/session/step_runner.h"
#include "recorder/describe.h"

namespace retake {

class Session::State {
 public:
  explicit State(SessionOptions given)
      : options(std::move(given)), sources(options.network, options.browser.flags, secrets), log(options, secrets) {
    secrets.SearchPageWith(
        [this](absl::string_view text) { return PageContains(text, driver.get(), options.transcript); });
    for (const std::string& secret : options.known_secrets) secrets.Add(secret);
  }

  // Refuses an action that may not run, and completes the URL and the settings of one that may.
  absl::Status Admit(v1::Action& action);
  absl::Status AdmitUrl(v1::Action& action);
  // Replaces any open browser, but only once the new one is ready.
  absl::Status Launch(const BrowserRequest& request, v1::Settings& settings);
  absl::StatusOr<v1::Step> Run(const v1::Action& action, v1::Pause before);
  void SetDriver(std::unique_ptr<Driver> next);
  BrowserRequest RequestFor(const v1::Settings& settings) const;

  SessionOptions options;
  Secrets secrets;
  Sources sources;
  StepLog log;
  StepTimer timer;
  std::unique_ptr<Driver> driver;
  // There while the driver is.
  std::optional<Pause> pause;
  // What the driver's browser was started for.
  BrowserRequest driven;
  v1::Environment environment;
  // The step that closed the browser.
  v1::Step closing_step;
  std::optional<v1::Screenshot> known_picture;
  bool finished = false;

  // Shared with Wake and Cancel.
  absl::Mutex mutex;
  std::shared_ptr<cdp::Inbox> inbox ABSL_GUARDED_BY(mutex);
  bool woken ABSL_GUARDED_BY(mutex) = false;
  bool cancelled ABSL_GUARDED_BY(mutex) = false;
};

absl::Status Session::State::Admit(v1::Action& action) {
  if (finished) return absl::FailedPreconditionError("the session has ended");
  if (!driver && !action.has_launch() && action.kind_case() != v1::Action::KIND_NOT_SET) {
    const char* state = log.next_index() == 1 ? "no browser has been launched" : "the browser is closed";
    return absl::FailedPreconditionError(
        absl::StrCat("cannot ", ActionName(action), ": ", state, "; launch comes first"));
  }
  RETURN_IF_ERROR(ValidateAction(action, driver ? driver->context.settings.viewport() : v1::Size()));
  if (action.has_launch() || action.has_navigate()) RETURN_IF_ERROR(AdmitUrl(action));
  if (!action.has_launch()) {
    driver->BeginStep(action);
    std::vector<const v1::Target*> targets = TargetsOf(action);
    for (const v1::Target* target : TargetsOf(action)) {
      for (const v1::Target& alternative : target->alternatives()) targets.push_back(&alternative);
    }
    for (const v1::Target* target : targets) {
      for (; target->kind_case() != v1::Target::KIND_NOT_SET; target = &target->within()) {
        if (target->has_selector()) RETURN_IF_ERROR(driver->dom.CheckSelector(target->selector()));
      }
    }
  }
  return EnterSecrets(action, options.given_secrets, secrets);
}

absl::Status Session::State::AdmitUrl(v1::Action& action) {
  std::string& url = *UrlOf(action);
  absl::StripAsciiWhitespace(&url);
  const std::optional<v1::HttpCredentials> credentials = TakeCredentials(url);
  const std::string served = options.network.served_folder.empty() ? "" : kServedOrigin;
  url = CompleteUrl(url, action.has_navigate() ? driver->tabs.current()->url : served);
  if (SchemeOf(url).empty()) {
    return absl::InvalidArgumentError("a URL that begins with / needs an open page or a served folder");
  }
  RETURN_IF_ERROR(sources.CheckUrl(url));
  if (credentials && action.has_navigate()) {
    sources.access().AddLogin(url, *credentials);
  } else if (credentials) {
    *action.mutable_launch()->mutable_settings()->mutable_credentials() = *credentials;
    action.clear_stand_ins();
  }
  return absl::OkStatus();
}

BrowserRequest Session::State::RequestFor(const v1::Settings& settings) const {
  return {.options = options.browser,
          .clock = settings.clock() == v1::CLOCK_UNSPECIFIED ? options.clock : settings.clock(),
          .scale_factor = settings.scale_factor(),
          .offline = sources.offline()};
}

absl::Status Session::State::Launch(const BrowserRequest& request, v1::Settings& settings) {
  const auto is_cancelled = [this] {
    const absl::MutexLock lock(&mutex);
    return cancelled;
  };
  if (is_cancelled()) return CancelledStatus();
  ASSIGN_OR_RETURN(std::unique_ptr<Browser> browser, options.pool != nullptr ? options.pool->Take(request, is_cancelled)
                                                                             : Browser::Open(request, is_cancelled));
  const bool begins_at_present = !settings.has_start_time();
  settings = WithDefaults(std::move(settings));
  settings.set_clock(browser->clock());
  const v1::Environment found = browser->environment();
  auto next = std::make_unique<Driver>(std::move(browser), settings, sources, secrets, timer);
  next->BeginStep({});
  absl::Status opened = next->Open(/*replaying=*/options.network.tape != nullptr);
  if (absl::IsInvalidArgument(opened) || absl::IsCancelled(opened)) return opened;
  if (!opened.ok())
    return absl::FailedPreconditionError(absl::StrCat("the browser did not open a page: ", opened.message()));
  RETURN_IF_ERROR(log.Open(found, settings));
  environment = found;
  if (driver) NoteUnusedMocks(*driver, next->context.journal);
  SetDriver(std::move(next));
  pause.emplace(*driver, begins_at_present);
  driven = request;
  return absl::OkStatus();
}

absl::StatusOr<v1::Step> Session::State::Run(const v1::Action& action, v1::Pause before) {
  timer.Enter(StepTimer::kWrite);
  ASSIGN_OR_RETURN(v1::Step step, log.Begin(action));
  if (before.ByteSizeLong() > 0) *step.mutable_pause() = std::move(before);
  sources.recorder().BeginStep(log.writer(), step.index());
  if (action.has_launch()) {
    v1::Settings settings = action.launch().settings();
    if (std::ranges::count(secrets.entered_stand_ins(), settings.credentials().password()) > 0)
      settings.clear_credentials();
    sources.access().BeginLaunch(action.launch().url(), settings);
    sources.recorder().BeginLaunch(settings);
  }

  const int64_t first_page_time = driver->context.page_time();
  if (action.has_close()) {
    timer.Enter(StepTimer::kInput);
    RETURN_IF_ERROR(RowOf(action).perform(*driver, action, step));
  } else {
    if (known_picture) *step.mutable_screenshot() = *std::exchange(known_picture, std::nullopt);
    RunStep(action, *driver, step);
    if (step.screenshot().data().empty()) step.clear_screenshot();
  }
  const auto page_clock_ms = static_cast<double>(driver->context.page_time() - first_page_time);
  for (const Downloads::File& file : driver->downloads.TakeNew()) log.StoreDownload(file.summary, file.content, step);
  if (action.has_close() || !driver->context.cdp.failure().ok()) SetDriver(nullptr);
  secrets.EndStep();

  timer.Enter(StepTimer::kWrite);
  *step.mutable_action() = Concealed(std::move(*step.mutable_action()), secrets);
  log.NoteWrite(sources.recorder().TakeFailure());
  log.StorePicture(step);
  *step.mutable_timing() = timer.Read();
  step.mutable_timing()->set_page_clock_ms(page_clock_ms);
  log.End(step);
  sources.recorder().BeginStep(log.writer(), log.next_index());
  if (pause) pause->Begin();
  if (!driver) closing_step = action.has_close() ? step : v1::Step();
  return step;
}

void Session::State::SetDriver(std::unique_ptr<Driver> next) {
  if (driver && options.pool != nullptr && driver->clock->FinishCapture().ok()) {
    options.pool->GiveBack(driven, std::move(driver->browser));
  }
  pause.reset();
  driver = std::move(next);
  const absl::MutexLock lock(&mutex);
  inbox = driver ? driver->context.cdp.inbox() : nullptr;
  if (inbox && cancelled) inbox->Close(absl::CancelledError("the session was cancelled"));
}

Session::Session(SessionOptions options) : state_(std::make_unique<State>(std::move(options))) {}

Session::~Session() { Finish().IgnoreError(); }

absl::StatusOr<v1::Step> Session::Act(const v1::Action& action, absl::Time arrived) {
  State& state = *state_;
  if (action.has_close() && !state.driver) return state.closing_step;
  state.timer.Start(arrived);
  const absl::Cleanup between_steps = [&] {
    if (state.driver) state.driver->EndStep();
  };
  v1::Action admitted = action;
  RETURN_IF_ERROR(state.Admit(admitted));
  const auto end_pause = [&] { return state.pause ? state.pause->End() : v1::Pause(); };
  if (!admitted.has_launch()) return state.Run(admitted, end_pause());

  const BrowserRequest request = state.RequestFor(WithDefaults(admitted.launch().settings()));
  v1::Pause before = end_pause();
  RETURN_IF_ERROR(state.Launch(request, *admitted.mutable_launch()->mutable_settings()));
  state.driver->BeginStep(admitted);
  absl::StatusOr<v1::Step> step = state.Run(admitted, std::move(before));
  // Only now, since starting a spare would have slowed the launch.
  if (state.options.pool != nullptr) state.options.pool->Refill(request);
  return step;
}

void Session::Idle(absl::Time deadline) {
  State& state = *state_;
  if (state.pause) {
    const auto woken = [&] {
      const absl::MutexLock lock(&state.mutex);
      return state.woken;
    };
    // A failure is kept, and the next step reports it.
    state.pause->Spend(woken, deadline).IgnoreError();
  }
  const absl::MutexLock lock(&state.mutex);
  state.mutex.AwaitWithDeadline(absl::Condition(&state.woken), deadline);
  state.woken = false;
}

void Session::RepeatPause(const v1::Pause& recorded) {
  if (state_->pause) state_->pause->Repeat(recorded).IgnoreError();  // As in Idle.
}

void Session::SkipPicture(v1::Screenshot known) { state_->known_picture = std::move(known); }

void Session::Wake() {
  const absl::MutexLock lock(&state_->mutex);
  state_->woken = true;
  if (state_->inbox) state_->inbox->Nudge();
}

void Session::Cancel() {
  const absl::MutexLock lock(&state_->mutex);
  state_->cancelled = state_->woken = true;
  if (state_->inbox) state_->inbox->Close(absl::CancelledError("the session was cancelled"));
}

absl::Status Session::Finish(absl::string_view reason) {
  state_->SetDriver(nullptr);
  state_->log.NoteWrite(state_->sources.recorder().TakeFailure());
  state_->finished = true;
  return state_->log.Finish(reason);
}

bool Session::is_open() const { return state_->driver != nullptr; }

const v1::Environment& Session::environment() const { return state_->environment; }

absl::StatusOr<std::vector<FrameReading>> Session::ReadFrames(absl::string_view expression) {
  if (!is_open()) return absl::FailedPreconditionError("no browser is open");
  Driver& driver = *state_->driver;
  ASSIGN_OR_RETURN(const std::vector<Dom::PlacedFrame> frames, driver.dom.VisibleFrames());
  const std::string call = absl::StrCat("(({findAll, selectorFor}) => JSON.stringify(", expression, "\n))(dom)");
  std::vector<FrameReading> readings;
  for (const auto& [frame, box, matrix] : frames) {
    const absl::StatusOr<Json> json = driver.runtime.Evaluate(frame.isolated, call);
    if (absl::IsFailedPrecondition(json.status())) return absl::InvalidArgumentError(json.status().message());
    RETURN_IF_ERROR(cdp::UnlessGone(json.status()));
    if (json.ok())
      readings.push_back(
          {box, json->is_string() ? state_->secrets.Redact(json->view(), Secrets::Place::kReceived) : "null"});
  }
  return readings;
}

absl::StatusOr<Outline> Session::ReadOutline() {
  if (!is_open()) return absl::FailedPreconditionError("no browser is open");
  return state_->driver->outliner.Read(std::nullopt, /*only_in_view=*/false);
}

absl::StatusOr<v1::StorageState> Session::ReadStorage() {
  if (!is_open()) return absl::FailedPreconditionError("no browser is open");
  return state_->driver->storage.Read();
}

std::vector<std::string> Session::DistinctiveSecrets() const { return state_->secrets.Distinctive(); }

std::vector<std::string> Session::StandIns() const { return state_->secrets.StandIns(); }

std::vector<std::string> Session::TakeUnsentWrites(uint32_t last_step) {
  return state_->sources.TakeUnsentWrites(last_step);
}

void Session::ReachLiveServers() { state_->sources.GoLive(); }

}  // namespace retake
