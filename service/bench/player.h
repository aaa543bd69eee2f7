#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>

#include "flow/runner.h"

namespace retake {

// Takes a flow's actions through one of Retake's front doors. Thread-safe.
class Player {
 public:
  // Hears of each step as soon as the caller has it. An error ends the round.
  using Listener = std::function<absl::Status(size_t position, const v1::Step& step)>;

  virtual ~Player() = default;

  // Plays the plan once, in a session of its own, and records it as any session is.
  virtual absl::Status Play(const FlowPlan& plan, const Listener& on_step) = 0;
};

absl::StatusOr<std::unique_ptr<Player>> MakeLocalPlayer();

struct ServiceAddress {
  // HOST:PORT or unix:PATH.
  std::string target;
  std::string token;
  // If set, the connection uses TLS and trusts this PEM file.
  std::filesystem::path authority;
};

absl::StatusOr<std::unique_ptr<Player>> MakeRemotePlayer(const ServiceAddress& service);

}  // namespace retake
