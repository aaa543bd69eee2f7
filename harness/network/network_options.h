#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

namespace retake {

class Recording;

// Where a served folder appears. No socket is behind it, so it is the same in every run, and it is a secure context.
inline constexpr char kServedOrigin[] = "http://retake.localhost";

// Where a session's responses come from, and where its requests may go.
// A glob is matched against the whole URL, and against the URL from its path on: "/api/*" and "*.js" both work.
struct NetworkOptions {
  // If set, answers the requests to kServedOrigin that the tape does not.
  std::filesystem::path served_folder;
  // If set, the file in that folder that answers a navigation to a path with no file, as a single-page application
  // needs.
  std::filesystem::path fallback_page;

  // If set, requests are answered from this recording, and no server is contacted unless the globs below say so.
  std::shared_ptr<const Recording> tape;
  // If not empty, only these URLs come from the tape.
  std::vector<std::string> taped_globs;
  // These URLs never come from the tape.
  std::vector<std::string> live_globs;
  // The tape's URLs on the first origin are taken to be on the second. Both or neither are set.
  std::string tape_origin;
  std::string moved_origin;
  // The writes that may differ from the tape's. A WebSocket message is also matched by its text.
  std::vector<std::string> ignored_writes;
  // Lets ReachLiveServers take effect later, at the cost of the browser-wide block on connections during a replay.
  bool may_go_live = false;

  // Lets an action open file: and the browser's own schemes. http, https, data and about:blank always work.
  bool allow_local_schemes = false;
  // If not empty, the only hosts that may be contacted, such as "example.com" or "*.example.com".
  std::vector<std::string> allowed_hosts;
};

}  // namespace retake
