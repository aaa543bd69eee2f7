#include <atomic>

#include <absl/strings/str_cat.h>

#include "base/files.h"
#include "harness/session/browser_pool.h"
#include "service/bench/player.h"

namespace retake {
namespace {

class LocalPlayer : public Player {
 public:
  explicit LocalPlayer(TemporaryFolder folder) : folder_(std::move(folder)) {}

  absl::Status Play(const FlowPlan& plan, const Listener& on_step) override {
    FlowPlan round = plan;
    round.session.pool = &pool_;
    round.session.transcript = folder_.path() / absl::StrCat(++rounds_, ".retake");
    const absl::Status status =
        RunFlow(round, [&](size_t position, const v1::Step& step, Session&) { return on_step(position, step); });
    std::error_code ignored;
    std::filesystem::remove(round.session.transcript, ignored);
    return status;
  }

 private:
  const TemporaryFolder folder_;
  BrowserPool pool_;
  std::atomic<int> rounds_ = 0;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Player>> MakeLocalPlayer() {
  ASSIGN_OR_RETURN(TemporaryFolder folder, TemporaryFolder::Create("retake-bench-"));
  return std::make_unique<LocalPlayer>(std::move(folder));
}

}  // namespace retake
