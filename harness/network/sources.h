#pragma once

#include <optional>

#include "harness/network/site_access.h"
#include "harness/network/tape_player.h"
#include "harness/network/tape_recorder.h"

namespace retake {

// Where a session's answers come from, and where they are written. It lasts through all of the session's launches.
class Sources {
 public:
  // The last two are of one hop: see Mocks and MediaShelf.
  enum Route { kLive, kTape, kFolder, kBlocked, kMock, kShelf };

  Sources(NetworkOptions options, const std::vector<std::string>& browser_flags, const Secrets& secrets);
  Sources(const Sources&) = delete;
  Sources& operator=(const Sources&) = delete;

  Route RouteOf(absl::string_view url) const;
  // Whether a request holds a stand-in for a secret or a token, or may hold what the page made of one.
  bool MayCarryStandIn(const Message& request) const;

  // PERMISSION_DENIED unless an action may open the URL.
  absl::Status CheckUrl(absl::string_view url) const;

  // No route is live, now or later.
  bool offline() const;

  // The page must reach nothing that the routes do not see.
  bool confined() const { return (player_ && options_.taped_globs.empty()) || !options_.allowed_hosts.empty(); }

  // The globs for the only hosts that a WebSocket may reach, or nothing if it may reach any.
  std::optional<std::vector<std::string>> SocketHosts() const;

  // From now on no route is the tape.
  void GoLive() { gone_live_ = true; }

  const NetworkOptions& options() const { return options_; }
  TapeRecorder& recorder() { return recorder_; }
  SiteAccess& access() { return access_; }
  const Secrets& secrets() const { return secrets_; }
  // Only for a URL whose route is the tape.
  TapePlayer& player() { return *player_; }
  // As TapePlayer::TakeUnsentWrites. None if there is no tape.
  std::vector<std::string> TakeUnsentWrites(uint32_t last_step);

 private:
  bool Allows(absl::string_view url) const;

  NetworkOptions options_;
  const Secrets& secrets_;
  SiteAccess access_;
  TapeRecorder recorder_;
  std::unique_ptr<TapePlayer> player_;
  bool gone_live_ = false;
};

}  // namespace retake
