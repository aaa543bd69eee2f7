#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "base/status.h"

namespace retake {

struct InstalledBrowser {
  std::filesystem::path path;
  // How it was found, such as "RETAKE_BROWSER" or "Playwright's headless shell".
  std::string origin;
};

// The browsers on this machine, best first: headless shells, which alone have the virtual clock, then the rest.
std::vector<InstalledBrowser> FindBrowsers();

// The one named by `executable`, or else by RETAKE_BROWSER, or else the best. An error says how to get one.
absl::StatusOr<InstalledBrowser> ChooseBrowser(const std::string& executable);

// Ends a message about a missing headless shell.
inline constexpr char kInstallAdvice[] =
    "install a headless shell with `npx playwright install --with-deps chromium-headless-shell`, or on Debian with "
    "`sudo apt-get install chromium-headless-shell`";

}  // namespace retake
