#pragma once

#include <memory>
#include <string>

#include "retake/v1/browser_service.pb.h"
#include "service/sessions/registry.h"

namespace retake {

inline constexpr char kBrowserTool[] = "browser_action";

// One client's line of actions, and the session that they go to. Every front door acts through one. Not thread-safe.
class Conversation {
 public:
  Conversation(Registry& registry, CallerGone gone) : registry_(registry), gone_(std::move(gone)) {}

  // Makes later actions go to this session. An empty id changes nothing. Fails as Registry::Find.
  absl::Status Join(const std::string& session_id);

  // Runs the request's action or tool call, and readies its picture. The request's session_id is not read.
  // A launch opens a session if there is none, or if the session is closed and `reopen` is set.
  absl::StatusOr<v1::Step> Act(const v1::ActRequest& request, bool reopen);

  // Ends the session, if there is one, and waits until its transcript is finished.
  void End(absl::string_view reason);

  // Empty until a session has been opened or joined.
  std::string session_id() const { return session_ ? session_->id() : ""; }

  // The size of the session's page, or the default one.
  v1::Size viewport() const;

 private:
  absl::StatusOr<v1::Step> Dispatch(const v1::ActRequest& request, bool reopen);
  absl::StatusOr<v1::Action> ActionOf(const v1::ToolCall& call) const;

  Registry& registry_;
  CallerGone gone_;
  std::shared_ptr<HostedSession> session_;
};

}  // namespace retake
