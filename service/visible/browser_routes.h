#pragma once

#include <memory>
#include <mutex>

#include <absl/base/thread_annotations.h>

#include "retake/v1/browser_service.pb.h"
#include "service/http/server.h"
#include "service/sessions/registry.h"

namespace retake {

// The routes under /api/browser/, by which a program drives the visible browser. It is one of the registry's
// sessions, so it is recorded and shown live like any other. docs/open.md describes the routes.
class BrowserRoutes {
 public:
  explicit BrowserRoutes(Registry& registry) : registry_(registry) {}

  // This object must outlive the server.
  void AddTo(http::Server& server);

 private:
  absl::StatusOr<http::Response> Status(const http::Request& request);
  absl::StatusOr<http::Response> Open(const http::Request& request);
  absl::StatusOr<http::Response> Act(const http::Request& request);
  absl::StatusOr<http::Response> Screenshot(const http::Request& request);
  absl::StatusOr<http::Response> Close(const http::Request& request);

  absl::StatusOr<v1::ActResponse> Run(const v1::Action& action);
  absl::StatusOr<std::shared_ptr<HostedSession>> SessionFor(const v1::Action& action);

  bool IsOpen() const ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  absl::Status StartSession() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  Registry& registry_;
  std::mutex mutex_;
  std::shared_ptr<HostedSession> session_ ABSL_GUARDED_BY(mutex_);
  BrowserOptions browser_ ABSL_GUARDED_BY(mutex_);
  // The session's latest step, without its picture.
  v1::Step last_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace retake
