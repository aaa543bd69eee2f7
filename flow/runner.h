#pragma once

#include <functional>
#include <memory>
#include <stop_token>
#include <string>
#include <vector>

#include "flow/flow.h"
#include "harness/session/session.h"

namespace retake {

// A flow, ready to run any number of times while its FlowPlanner lives.
struct FlowPlan {
  // The planner's options, with the flow's served folder, fonts and tape added.
  SessionOptions session;
  // One for each step of the flow, and then the close, if that was implied. URLs are whole, secrets are filled in, and
  // each launch has the flow's settings.
  std::vector<v1::Action> actions;
  // For each action, what an error calls it, such as "cart.yaml:12".
  std::vector<std::string> places;
  // What relative URLs were resolved against. Empty if the flow has no site.
  std::string base_url;
  // Fails, with its last output, if the flow's `run:` command has exited.
  std::function<absl::Status()> check_server = absl::OkStatus;
  // Cancels the running step, which ends the run.
  std::stop_token stop;
};

// Sets up what flows run against, and shares it among them: each `run:` command is started once, and each `login:` flow
// is run once. The servers stop when the planner is destroyed. Thread-safe.
class FlowPlanner {
 public:
  using PlanEditor = std::function<absl::Status(const Flow& flow, FlowPlan& plan)>;

  // A `base_url` replaces the site of every flow. The clock and the fonts in `options`, if set, replace the flows' own.
  explicit FlowPlanner(SessionOptions options, std::string base_url = "");
  ~FlowPlanner();

  // Fails if the server does not start, the login fails, or a secret's variable is not set.
  // `edit_login` sees a login's plan before it runs. The flows that give one share their logins, and so do the others.
  absl::StatusOr<FlowPlan> Plan(const Flow& flow, const PlanEditor& edit_login = nullptr);

  // Whether it was given a `base_url`.
  bool replaces_sites() const;

 private:
  class State;
  std::unique_ptr<State> state_;
};

// Hears of a step straight after it ran. `position` is that of its action in the plan. The session may be read, but
// must not be acted on. An error ends the run, and CANCELLED ends it early without a fault.
using StepListener = std::function<absl::Status(size_t position, const v1::Step& step, Session& session)>;

// Runs the plan in a new session, and finishes it. After a step with an error the run goes on while the browser is
// open. A status means that a step could not be made, and names its place.
absl::Status RunFlow(const FlowPlan& plan, const StepListener& on_step);

}  // namespace retake
