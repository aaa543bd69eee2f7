#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace retake {

inline constexpr uint32_t kDefaultViewportWidth = 1024;
inline constexpr uint32_t kDefaultViewportHeight = 720;

// Which browser a session uses. These come from whoever runs Retake, never from a client or a transcript.
struct BrowserOptions {
  // A path, or a name on PATH. Empty: RETAKE_BROWSER, or else the best one installed.
  std::string executable;
  // Attaches to the running browser at this http:// or ws:// DevTools address, instead of starting one.
  std::string cdp_url;
  // The sandbox is on unless this is set or Retake runs as root.
  bool no_sandbox = false;
  // Added to the browser's command line.
  std::vector<std::string> flags;
  // If set, the only fonts that the browser sees.
  std::filesystem::path fonts_folder;
  // Shows the browser in a window.
  bool window = false;
  // If set, a profile that outlives the browser. Pages then open in its default context.
  std::filesystem::path profile;

  bool operator==(const BrowserOptions&) const = default;
};

}  // namespace retake
