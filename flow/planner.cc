#include <algorithm>
#include <cstdlib>
#include <map>
#include <mutex>

#include <absl/base/thread_annotations.h>
#include <absl/functional/function_ref.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>

#include "flow/reader.h"
#include "flow/resolve.h"
#include "flow/runner.h"
#include "flow/secret_variables.h"
#include "harness/network/site_access.h"
#include "harness/network/url.h"
#include "harness/site/dev_server.h"
#include "recorder/recording.h"
#include "recorder/spelling.h"

namespace retake {
namespace {

// Makes each value once, however many threads ask for it, and without holding up those that ask for another.
template <typename T>
class OnceEach {
 public:
  const absl::StatusOr<T>& Get(const std::string& key, absl::FunctionRef<absl::StatusOr<T>()> make) {
    std::unique_lock lock(mutex_);
    Slot& slot = slots_[key];
    lock.unlock();
    std::call_once(slot.once, [&] { slot.value = make(); });
    return slot.value;
  }

 private:
  struct Slot {
    std::once_flag once;
    absl::StatusOr<T> value;
  };

  std::mutex mutex_;
  std::map<std::string, Slot> slots_ ABSL_GUARDED_BY(mutex_);
};

struct Login {
  v1::StorageState storage;
  std::vector<std::string> secrets;
};

std::string Identity(const std::filesystem::path& path) {
  std::error_code ignored;
  return std::filesystem::weakly_canonical(path / ".", ignored);
}

// The flow's site gets its headers and credentials, also when the launch opens another.
void TrustSite(const std::string& base_url, const std::optional<v1::HttpCredentials>& in_url, v1::Launch& launch) {
  v1::Settings& settings = *launch.mutable_settings();
  if (in_url) *settings.mutable_credentials() = *in_url;
  if ((settings.has_credentials() || !settings.extra_headers().empty()) && !OriginOf(base_url).empty() &&
      OriginOf(base_url) != OriginOf(launch.url())) {
    settings.add_trusted_origins(std::string(OriginOf(base_url)));
  }
}

// Whether the last action's secret is in a mock or a script of an earlier one, which a transcript holds. A short secret
// may be there by chance.
bool IsRecordedBeforeEntry(const std::string& secret, const std::vector<v1::Action>& actions) {
  constexpr size_t kUnmistakableSecret = 8;
  if (secret.size() < kUnmistakableSecret) return false;
  const Spelling spelling(secret);
  const auto in_text = [&](const std::string& text) { return spelling.OccursIn(text); };
  const auto in_mock = [&](const v1::Mock& mock) { return in_text(mock.SerializeAsString()); };
  return std::any_of(actions.begin(), actions.end() - 1, [&](const v1::Action& action) {
    const v1::Settings& settings = action.launch().settings();
    return std::ranges::any_of(settings.mocks(), in_mock) || std::ranges::any_of(action.network().mocks(), in_mock) ||
           std::ranges::any_of(settings.scripts(), in_text);
  });
}

// Logins are run under locks, so a circle must be found before any is.
absl::Status RefuseCircle(const Flow& flow) {
  std::vector<std::string> seen = {Identity(flow.path)};
  for (std::filesystem::path next = flow.login; !next.empty();) {
    if (std::ranges::count(seen, Identity(next)) > 0) {
      return absl::InvalidArgumentError(absl::StrCat(flow.path.string(), ": its logins lead back to ", next.string()));
    }
    seen.push_back(Identity(next));
    ASSIGN_OR_RETURN(const Flow login, ReadFlow(next, flow.given_variables));
    next = login.login;
  }
  return absl::OkStatus();
}

}  // namespace

class FlowPlanner::State {
 public:
  State(SessionOptions options, std::string base_url) : options_(std::move(options)), base_url_(std::move(base_url)) {}

  bool replaces_sites() const { return !base_url_.empty(); }

  absl::StatusOr<FlowPlan> Plan(const Flow& flow, const PlanEditor& edit_login) {
    if (flow.stories)
      return absl::InvalidArgumentError(flow.path.string() +
                                        ": it stands for many runs, so only `retake check` takes it");
    FlowPlan plan{.session = options_};
    if (plan.session.browser.fonts_folder.empty()) plan.session.browser.fonts_folder = flow.fonts;
    plan.session.network.ignored_writes = flow.ignored_writes;
    if (!flow.responses.empty()) {
      ASSIGN_OR_RETURN(plan.session.network.tape, Recording::Open(flow.responses));
      plan.session.network.taped_globs = flow.taped_urls;
    }
    plan.base_url = base_url_.empty() ? flow.base_url : base_url_;
    const std::optional<v1::HttpCredentials> site_credentials = TakeCredentials(plan.base_url);
    RETURN_IF_ERROR(WithContext(SetUpSite(flow, plan), flow.path.string()));
    for (size_t i = 0; i < flow.steps.size(); ++i) {
      plan.places.push_back(PlaceOf(flow, i));
      RETURN_IF_ERROR(WithContext(AddAction(flow, flow.steps[i], plan), plan.places.back()));
      if (plan.actions.back().has_launch())
        TrustSite(plan.base_url, site_credentials, *plan.actions.back().mutable_launch());
    }
    if (plan.actions.empty() || !plan.actions.back().has_close()) {
      plan.actions.emplace_back().mutable_close();
      plan.places.push_back(flow.path);
    }
    if (!flow.login.empty()) RETURN_IF_ERROR(AddLogin(flow, edit_login, plan));
    return plan;
  }

 private:
  absl::Status SetUpSite(const Flow& flow, FlowPlan& plan) {
    if (!plan.base_url.empty() && !absl::StrContains(plan.base_url, "://")) plan.base_url.insert(0, "http://");
    if (!base_url_.empty()) return absl::OkStatus();
    if (!flow.serve.empty()) {
      plan.session.network.served_folder = flow.serve;
      plan.session.network.fallback_page = flow.fallback_page;
      plan.base_url = kServedOrigin;
    } else if (!flow.run.empty()) {
      const DevServerOptions options{.command = flow.run, .folder = flow.run_folder, .url = plan.base_url};
      const auto& server = servers_.Get(absl::StrCat(Identity(flow.run_folder), "\n", flow.run),
                                        [&] { return DevServer::Start(options); });
      RETURN_IF_ERROR(server.status());
      plan.check_server = std::bind_front(&DevServer::CheckRunning, server->get());
      RETURN_IF_ERROR(plan.check_server());
      if (plan.base_url.empty()) plan.base_url = (*server)->url();
    }
    return absl::OkStatus();
  }

  absl::Status AddAction(const Flow& flow, const FlowStep& step, FlowPlan& plan) const {
    const std::string& variable = SecretVariableOf(flow, step);
    absl::StatusOr<std::string> secret = ReadSecretVariable(variable);
    // A flow that takes every response from a transcript can do with that transcript's stand-in.
    const bool is_offline = !secret.ok() && plan.session.network.tape && flow.taped_urls.empty();
    const auto stand_in = is_offline ? FindStandIn(*plan.session.network.tape, variable) : std::nullopt;
    if (stand_in) secret = stand_in->second;
    RETURN_IF_ERROR(secret.status());
    v1::Action& action = plan.actions.emplace_back(ResolveAction(flow, step, plan.base_url, *secret));
    if (stand_in) *action.add_stand_ins() = stand_in->first;
    if (!stand_in && IsRecordedBeforeEntry(*secret, plan.actions)) plan.session.known_secrets.push_back(*secret);
    if (!action.has_launch()) return absl::OkStatus();
    if (options_.clock != v1::CLOCK_UNSPECIFIED) action.mutable_launch()->mutable_settings()->set_clock(options_.clock);
    const std::string& url = action.launch().url();
    if (!url.empty() && !url.starts_with('/') && !url.starts_with('.')) return absl::OkStatus();
    return absl::InvalidArgumentError("launch needs a whole URL, or a site from serve, run, base_url or --base-url");
  }

  absl::Status AddLogin(const Flow& flow, const PlanEditor& edit_login, FlowPlan& plan) {
    RETURN_IF_ERROR(RefuseCircle(flow));
    // What the login stores may come from its clock and its seed, so those follow the flow's where it sets none.
    v1::Settings inherited;
    if (flow.settings.has_start_time()) *inherited.mutable_start_time() = flow.settings.start_time();
    inherited.set_seed(flow.settings.seed());
    const auto& login =
        logins_.Get(absl::StrCat(edit_login != nullptr, Identity(flow.login), inherited.SerializeAsString()),
                    [&] { return RunLogin(flow, inherited, edit_login); });
    RETURN_IF_ERROR(WithContext(login.status(), "the login failed"));
    std::ranges::copy(login->secrets, std::back_inserter(plan.session.known_secrets));
    for (v1::Action& action : plan.actions) {
      if (!action.has_launch()) continue;
      v1::StorageState& storage = *action.mutable_launch()->mutable_settings()->mutable_storage_state();
      storage.MergeFrom(std::exchange(storage, login->storage));
    }
    return absl::OkStatus();
  }

  absl::StatusOr<Login> RunLogin(const Flow& user, v1::Settings settings, const PlanEditor& edit_login) {
    ASSIGN_OR_RETURN(Flow flow, ReadFlow(user.login, user.given_variables));
    if (flow.time_is_now) settings.clear_start_time();
    if (flow.seed_is_fresh) settings.clear_seed();
    settings.MergeFrom(flow.settings);
    flow.settings = settings;
    ASSIGN_OR_RETURN(FlowPlan plan, Plan(flow, edit_login));
    plan.session.transcript.clear();
    plan.session.on_step_start = nullptr;
    if (edit_login) RETURN_IF_ERROR(edit_login(flow, plan));

    Login login;
    RETURN_IF_ERROR(RunFlow(plan, [&](size_t position, const v1::Step& step, Session& session) -> absl::Status {
      if (step.has_error()) return WithContext(absl::AbortedError(step.error().message()), plan.places[position]);
      if (!session.is_open() || !plan.actions[position + 1].has_close()) return absl::OkStatus();
      ASSIGN_OR_RETURN(login.storage, session.ReadStorage());
      login.secrets = session.DistinctiveSecrets();
      std::ranges::copy(plan.session.known_secrets, std::back_inserter(login.secrets));
      return absl::OkStatus();
    }));
    return login;
  }

  const SessionOptions options_;
  const std::string base_url_;
  OnceEach<std::unique_ptr<DevServer>> servers_;
  OnceEach<Login> logins_;
};

FlowPlanner::FlowPlanner(SessionOptions options, std::string base_url)
    : state_(std::make_unique<State>(std::move(options), std::move(base_url))) {}

FlowPlanner::~FlowPlanner() = default;

bool FlowPlanner::replaces_sites() const { return state_->replaces_sites(); }

absl::StatusOr<FlowPlan> FlowPlanner::Plan(const Flow& flow, const PlanEditor& edit_login) {
  return state_->Plan(flow, edit_login);
}

}  // namespace retake
