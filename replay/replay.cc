#include "replay/replay.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/strip.h>
#include <absl/time/clock.h>

#include "base/text.h"
#include "harness/actions/settings.h"
#include "harness/network/site_access.h"
#include "harness/network/url.h"
#include "recorder/action_fields.h"
#include "replay/given_secrets.h"
#include "replay/verdict.h"

namespace retake {
namespace {

absl::Status CheckKnown(const v1::Step& step) {
  v1::Action known = step.action();
  known.DiscardUnknownFields();
  if (known.kind_case() != v1::Action::KIND_NOT_SET && known.ByteSizeLong() == step.action().ByteSizeLong())
    return absl::OkStatus();
  return absl::UnimplementedError(
      absl::StrCat("step ", step.index(), " has an action that this version of Retake does not know; upgrade Retake"));
}

// Says where each answer comes from, and what the replay can therefore promise.
absl::StatusOr<ReplayRules> ChooseSources(const std::shared_ptr<const Recording>& recording, ReplayOptions& options) {
  NetworkOptions& network = options.session.network;
  ReplayRules rules{
      .exact = options.exact,
      .recorded_by = {recording->header().settings().clock(), recording->header().environment().platform()},
      .ignored_writes = network.ignored_writes};
  const std::string first_origin(
      OriginOf(recording->steps().empty() ? "" : recording->steps().front().action().launch().url()));
  if (!options.base_url.empty()) {
    const std::string base = CompleteUrl(options.base_url, "");
    if (OriginOf(base).empty() || OriginOf(base) != absl::StripSuffix(base, "/")) {
      return absl::InvalidArgumentError(
          absl::StrCat("the base URL must be an origin such as http://localhost:3000, not ", options.base_url));
    }
    if (first_origin.empty()) return absl::InvalidArgumentError("the recording's first page has no origin to move");
    rules.recorded_origin = network.tape_origin = first_origin;
    rules.moved_origin = network.moved_origin = absl::AsciiStrToLower(OriginOf(base));
    if (network.live_globs.empty()) {
      network.live_globs = {network.moved_origin + "/*",
                            absl::StrCat("ws", absl::StripPrefix(network.moved_origin, "http"), "/*")};
    }
  } else if (first_origin == kServedOrigin && network.served_folder.empty() &&
             (options.live || !network.live_globs.empty())) {
    return absl::InvalidArgumentError(
        "the recording is of a served folder; name today's with --serve DIR, or a server with --base-url");
  }
  if (!options.live) network.tape = recording;
  rules.same_requests = !options.live && network.live_globs.empty() && options.session.clock != v1::CLOCK_REAL &&
                        recording->header().settings().clock() == v1::CLOCK_VIRTUAL;
  return rules;
}

void Adapt(v1::Action& action, const ReplayOptions& options, const ReplayRules& rules) {
  const auto moved = [&](const std::string& url) { return MoveOrigin(url, rules.recorded_origin, rules.moved_origin); };
  if (std::string* url = UrlOf(action)) *url = moved(*url);
  // On a page that may have changed, a ref may be another element's.
  if (!rules.same_requests) UseDurableTargets(action, /*only_for_refs=*/true);
  if (!action.has_launch()) return;
  v1::Settings& settings = *action.mutable_launch()->mutable_settings();
  if (options.session.clock != v1::CLOCK_UNSPECIFIED) settings.set_clock(options.session.clock);
  // Their values were not recorded, and a server must not get empty ones.
  if (options.live || !options.session.network.live_globs.empty()) settings.clear_extra_headers();
  if (!settings.has_storage_state() || rules.moved_origin.empty()) return;
  for (v1::OriginStorage& storage : *settings.mutable_storage_state()->mutable_origins())
    storage.set_origin(moved(storage.origin()));
  for (v1::Cookie& cookie : *settings.mutable_storage_state()->mutable_cookies()) {
    if (cookie.domain() == HostOf(rules.recorded_origin)) cookie.set_domain(HostOf(rules.moved_origin));
    cookie.set_url(moved(cookie.url()));
    if (!cookie.partition_key().empty() && HostOf(cookie.partition_key()) == HostOf(rules.recorded_origin)) {
      cookie.set_partition_key(rules.moved_origin);
    }
  }
}

// What the reader should know before the verdict.
void AddWarnings(const Recording& recording, const Session& session, const ReplayOptions& options,
                 v1::RunResult& result) {
  for (std::string& change : EnvironmentChanges(recording.header().environment(), session.environment())) {
    result.add_warnings(std::move(change));
  }
  if (recording.header().settings().clock() == v1::CLOCK_REAL || options.session.clock == v1::CLOCK_REAL) {
    result.add_warnings("on the real clock a replay is best effort: timers and animations may fall differently");
  }
  if (const std::string caveat = recording.Caveat(); !caveat.empty()) result.add_warnings(caveat);
}

// What may explain the first difference.
void AddLikelyCauses(const Recording& recording, const Session& session, const StepVerdict& verdict,
                     v1::RunResult& run) {
  const v1::Header& header = recording.header();
  if (verdict.only_noise && header.environment().browser() != session.environment().browser()) {
    run.add_warnings(absl::StrCat("the pictures of step ", verdict.result.index(),
                                  " differ only by noise, as is usual after a browser upgrade"));
  }
  if (const uint32_t version = header.settings().settling().version(); version != kSettlingVersion) {
    run.add_warnings(absl::StrCat("likely cause: the recording was made with settling rule ", version,
                                  ", and this is settling rule ", kSettlingVersion));
  }
}

}  // namespace

absl::StatusOr<Replayed> Replay(const std::shared_ptr<const Recording>& recording, ReplayOptions options) {
  const absl::Time start = absl::Now();
  const std::vector<v1::Step>& steps = recording->steps();
  if (steps.empty()) {
    return absl::FailedPreconditionError(
        absl::StrCat(recording->path().string(), " has no finished step. ", recording->Caveat()));
  }
  const size_t count = options.last_step.value_or(steps.size());
  for (size_t index = 0; index < count; ++index) RETURN_IF_ERROR(CheckKnown(steps[index]));
  if (std::error_code absent; std::filesystem::equivalent(options.session.transcript, recording->path(), absent)) {
    return absl::InvalidArgumentError("a replay cannot be written over the transcript that it replays");
  }
  const std::optional<v1::HttpCredentials> site_credentials = TakeCredentials(options.base_url);
  ASSIGN_OR_RETURN(ReplayRules rules, ChooseSources(recording, options));
  const NetworkOptions& network = options.session.network;
  const auto is_live = [&](absl::string_view url) {
    return options.live || network.may_go_live ||
           MatchesAnyUrl(MoveOrigin(url, rules.recorded_origin, rules.moved_origin), network.live_globs);
  };
  RETURN_IF_ERROR(
      CheckGivenSecrets(*recording, count, options.session.given_secrets, is_live, /*goes_on=*/network.may_go_live));
  options.session.parent.set_name(ValidUtf8(recording->path().filename().string()));
  options.session.parent.set_steps(count);

  Replayed replayed{.session = std::make_unique<Session>(options.session)};
  Session& session = *replayed.session;
  const std::stop_callback cancel(options.stop, [&session] { session.Cancel(); });
  v1::RunResult& run = replayed.result;
  run.set_name(options.session.parent.name());
  run.set_outcome(v1::OUTCOME_PASSED);
  for (size_t index = 0; index < count && (run.first_difference() == 0 || !options.stop_at_difference); ++index) {
    v1::Step recorded = steps[index];
    if (recorded.has_screenshot()) {
      ASSIGN_OR_RETURN(*recorded.mutable_screenshot()->mutable_data(),
                       recording->ReadBlob(recorded.screenshot().blob_id()));
    }
    ASSIGN_OR_RETURN(v1::Action action, RecordedAction(*recording, recorded));
    Adapt(action, options, rules);
    if (site_credentials && action.has_launch()) {
      *action.mutable_launch()->mutable_settings()->mutable_credentials() = *site_credentials;
      action.clear_stand_ins();
    }
    // An earlier step, which has been judged, lost the browser.
    if (!session.is_open() && !action.has_launch() && run.first_difference() != 0) continue;
    session.RepeatPause(recorded.pause());
    // Warnings say why it may not repeat.
    const bool repeats = index > 0 && rules.same_requests && run.warnings().empty() && run.first_difference() == 0 &&
                         recorded.not_held().empty() &&
                         recording->header().settings().settling().version() == kSettlingVersion;
    if (options.hurries && repeats && index + 1 < count && recorded.has_screenshot())
      session.SkipPicture(recorded.screenshot());
    absl::StatusOr<v1::Step> step = session.Act(action);
    if (options.stop.stop_requested()) return absl::CancelledError("the replay was cancelled");
    RETURN_IF_ERROR(WithContext(step.status(), absl::StrCat("step ", recorded.index())));
    if (index == 0) AddWarnings(*recording, session, options, run);

    if (action.has_launch())
      rules.replayed_by = {step->action().launch().settings().clock(), session.environment().platform()};
    rules.stand_ins = session.StandIns();
    // On the real clock a write may fall into the next step.
    const bool keeps_time =
        rules.replayed_by.clock == v1::CLOCK_VIRTUAL && rules.recorded_by.clock == v1::CLOCK_VIRTUAL;
    if (action.has_launch())
      rules.same_brief_texts = keeps_time && recorded.action().launch().settings().settling().version() > 1;
    const std::vector<std::string> unsent = session.TakeUnsentWrites(keeps_time ? recorded.index() : 0);
    ASSIGN_OR_RETURN(const StepVerdict verdict, JudgeStep(recorded, *step, unsent, rules));
    v1::StepResult& result = *run.add_steps() = verdict.result;
    StepPictures pictures{recorded.screenshot().data(), step->screenshot().data()};
    if (options.draws_differences && result.has_comparison() && !result.comparison().same()) {
      ASSIGN_OR_RETURN(pictures.difference,
                       DrawDifference(pictures.expected, pictures.actual, {.exact = verdict.draw_exactly}));
    }
    if (options.on_step) options.on_step(result, pictures);
    if (result.outcome() == v1::OUTCOME_PASSED || run.first_difference() != 0) continue;
    run.set_outcome(v1::OUTCOME_DIFFERENT);
    run.set_first_difference(result.index());
    AddLikelyCauses(*recording, session, verdict, run);
  }
  if (recording->HasLostData() && !options.last_step) {
    run.set_outcome(v1::OUTCOME_ERROR);
    run.set_error(recording->Caveat());
  }
  run.set_duration_ms(absl::ToDoubleMilliseconds(absl::Now() - start));
  return replayed;
}

absl::StatusOr<v1::Action> RecordedAction(const Recording& recording, const v1::Step& step) {
  v1::Action action = step.action();
  if (action.launch().settings().has_storage_state()) {
    auto& cookies = *action.mutable_launch()->mutable_settings()->mutable_storage_state()->mutable_cookies();
    cookies.erase(std::remove_if(cookies.begin(), cookies.end(), std::mem_fn(&v1::Cookie::http_only)), cookies.end());
  }
  for (int index = 0; index < action.upload().files_size(); ++index) {
    v1::UploadFile& file = *action.mutable_upload()->mutable_files(index);
    ASSIGN_OR_RETURN(*file.mutable_data(), recording.ReadBlob(file.blob_id()));
    file.clear_blob_id();
  }
  return action;
}

}  // namespace retake
