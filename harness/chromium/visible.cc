#include "harness/chromium/visible.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/utsname.h>

#include <map>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <absl/strings/strip.h>

#include "harness/chromium/find.h"

namespace retake {
namespace {

namespace fs = std::filesystem;

// Retake's own variables win over BOR's.
constexpr const char* kVariablePrefixes[] = {"RETAKE_BROWSER_", "BOR_BROWSER_"};

std::string Setting(const std::string& name) {
  const char* value = std::getenv(name.c_str());
  return value == nullptr ? "" : std::string(absl::StripAsciiWhitespace(value));
}

bool IsHeadlessShell(const fs::path& program) { return absl::StrContains(program.filename().string(), "headless"); }

absl::StatusOr<std::string> Program(const std::string& name, absl::string_view named_by) {
  const absl::StatusOr<InstalledBrowser> found = ChooseBrowser(name);
  if (found.ok()) return found->path.string();
  return absl::FailedPreconditionError(absl::StrCat(named_by, " asks for ", name, ", which is not installed"));
}

// The channels have Playwright's names.
absl::StatusOr<std::string> ProgramOfChannel(const std::string& variable) {
  static const std::map<std::string, std::string> programs = {{"chromium", "chromium"},
                                                              {"chrome", "google-chrome-stable"},
                                                              {"chrome-beta", "google-chrome-beta"},
                                                              {"chrome-dev", "google-chrome-unstable"},
                                                              {"chrome-canary", "google-chrome-canary"},
                                                              {"msedge", "microsoft-edge-stable"},
                                                              {"msedge-beta", "microsoft-edge-beta"},
                                                              {"msedge-dev", "microsoft-edge-dev"}};
  const auto found = programs.find(absl::AsciiStrToLower(Setting(variable)));
  if (found == programs.end()) {
    const auto name = [](std::string* out, const auto& entry) { out->append(entry.first); };
    return absl::FailedPreconditionError(absl::StrCat(variable, " is \"", Setting(variable), "\"; the channels are ",
                                                      absl::StrJoin(programs, ", ", name)));
  }
  for (const InstalledBrowser& browser : FindBrowsers()) {
    if (found->first == "chromium" && absl::EndsWith(browser.origin, "Chromium")) return browser.path.string();
  }
  return Program(found->second, variable);
}

absl::StatusOr<std::string> FullBrowser() {
  for (const std::string prefix : kVariablePrefixes) {
    const std::string path_variable = prefix + "EXECUTABLE_PATH";
    if (!Setting(path_variable).empty()) return Program(Setting(path_variable), path_variable);
    if (!Setting(prefix + "CHANNEL").empty()) return ProgramOfChannel(prefix + "CHANNEL");
  }
  if (const std::string name = Setting("RETAKE_BROWSER"); !name.empty() && !IsHeadlessShell(name)) {
    return Program(name, "RETAKE_BROWSER");
  }
  for (const InstalledBrowser& browser : FindBrowsers()) {
    if (!IsHeadlessShell(browser.path)) return browser.path.string();
  }
  return absl::FailedPreconditionError(
      "no full Chrome or Chromium was found; install one with `sudo apt-get install chromium`, or name one in "
      "RETAKE_BROWSER_EXECUTABLE_PATH");
}

absl::StatusOr<bool> WantsHeadless() {
  for (const std::string prefix : kVariablePrefixes) {
    const std::string value = Setting(prefix + "HEADLESS");
    if (value.empty()) continue;
    if (bool headless = false; absl::SimpleAtob(value, &headless)) return headless;
    return absl::FailedPreconditionError(absl::StrCat(prefix, "HEADLESS is \"", value, "\"; use true or false"));
  }
  return false;
}

absl::StatusOr<fs::path> DefaultProfile() {
  if (fs::path named = Setting("RETAKE_BROWSER_PROFILE"); !named.empty()) return named;
  if (const fs::path data = Setting("XDG_DATA_HOME"); !data.empty()) return data / "retake/profile";
  if (const fs::path home = Setting("HOME"); !home.empty()) return home / ".local/share/retake/profile";
  return absl::FailedPreconditionError("HOME is not set, so name the profile's folder in RETAKE_BROWSER_PROFILE");
}

}  // namespace

// Chrome's own lock is a link to "HOST-PID". A second Chrome would hand its work to that process, and exit.
bool ChromeHolds(const fs::path& profile) {
  utsname system{};
  uname(&system);
  std::error_code no_link;
  const std::string target = fs::read_symlink(profile / "SingletonLock", no_link);
  absl::string_view owner = target;
  pid_t pid = 0;
  return absl::ConsumePrefix(&owner, absl::StrCat(system.nodename, "-")) && absl::SimpleAtoi(owner, &pid) && pid > 0 &&
         fs::exists(absl::StrCat("/proc/", pid, "/exe"), no_link);
}

absl::StatusOr<BrowserOptions> VisibleBrowser(BrowserOptions options) {
  ASSIGN_OR_RETURN(const bool headless, WantsHeadless());
  options.window = !headless;
  options.cdp_url.clear();
  if (options.profile.empty()) {
    ASSIGN_OR_RETURN(options.profile, DefaultProfile());
  }
  if (options.executable.empty()) {
    ASSIGN_OR_RETURN(options.executable, FullBrowser());
  }
  if (options.window && IsHeadlessShell(options.executable)) {
    return absl::FailedPreconditionError(
        absl::StrCat(options.executable, " is a headless shell, which has no window; name a full Chrome or Chromium"));
  }
  if (options.window && Setting("DISPLAY").empty() && Setting("WAYLAND_DISPLAY").empty()) {
    return absl::FailedPreconditionError(
        "there is no display for a window: DISPLAY and WAYLAND_DISPLAY are not set; use a desktop or xvfb-run, or set "
        "RETAKE_BROWSER_HEADLESS=true");
  }
  return options;
}

absl::StatusOr<Descriptor> ClaimProfile(const fs::path& profile) {
  if (std::error_code absent; !fs::exists(profile, absent)) {
    RETURN_IF_ERROR(MakeFolders(profile));
    chmod(profile.c_str(), S_IRWXU);
  }
  Descriptor folder(open(profile.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (folder.get() < 0) return ErrnoStatus(profile.string());
  if (flock(folder.get(), LOCK_EX | LOCK_NB) == 0 && !ChromeHolds(profile)) return folder;
  return absl::FailedPreconditionError(absl::StrCat("the profile ", profile.string(), " is in use by another browser; ",
                                                    "close that, or name another folder in RETAKE_BROWSER_PROFILE"));
}

}  // namespace retake
