#include "harness/chromium/find.h"

#include <unistd.h>

#include <cstdlib>
#include <map>
#include <optional>

#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>
#include <absl/strings/strip.h>

namespace retake {
namespace {

namespace fs = std::filesystem;

std::string Variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

bool IsProgram(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored) && access(path.c_str(), X_OK) == 0;
}

std::optional<fs::path> OnPath(absl::string_view name) {
  for (const absl::string_view folder : absl::StrSplit(Variable("PATH"), ':', absl::SkipEmpty())) {
    if (fs::path path = absl::StrCat(folder, "/", name); IsProgram(path)) return path;
  }
  return std::nullopt;
}

fs::path PlaywrightFolder() {
  if (const std::string folder = Variable("PLAYWRIGHT_BROWSERS_PATH"); !folder.empty()) return folder;
  const std::string cache = Variable("XDG_CACHE_HOME");
  return fs::path(cache.empty() ? Variable("HOME") + "/.cache" : cache) / "ms-playwright";
}

// The newest revision of a product, laid out as PRODUCT-REVISION/PLATFORM/NAME.
std::optional<fs::path> FromPlaywright(absl::string_view product, std::initializer_list<const char*> names) {
  std::map<int, fs::path> revisions;
  std::error_code ignored;
  for (const auto& install : fs::directory_iterator(PlaywrightFolder(), ignored)) {
    const std::string folder = install.path().filename();
    int revision = 0;
    if (!absl::StartsWith(folder, product) || !absl::SimpleAtoi(folder.substr(product.size()), &revision)) continue;
    for (const auto& platform : fs::directory_iterator(install, ignored)) {
      for (const char* name : names) {
        if (IsProgram(platform.path() / name)) revisions[revision] = platform.path() / name;
      }
    }
  }
  if (revisions.empty()) return std::nullopt;
  return revisions.rbegin()->second;
}

}  // namespace

std::vector<InstalledBrowser> FindBrowsers() {
  std::vector<InstalledBrowser> found;
  const auto add = [&](const std::optional<fs::path>& path, const char* origin) {
    if (path) found.push_back({*path, origin});
  };
  add(FromPlaywright("chromium_headless_shell-", {"chrome-headless-shell", "headless_shell"}),
      "Playwright's headless shell");
  for (const char* name : {"chromium-headless-shell", "chrome-headless-shell"}) {
    add(OnPath(name), "the system's headless shell");
  }
  add(FromPlaywright("chromium-", {"chrome"}), "Playwright's Chromium");
  for (const char* name : {"chromium", "chromium-browser"}) add(OnPath(name), "the system's Chromium");
  for (const char* name : {"google-chrome", "google-chrome-stable"}) add(OnPath(name), "the system's Chrome");
  return found;
}

absl::StatusOr<InstalledBrowser> ChooseBrowser(const std::string& executable) {
  const std::string name = executable.empty() ? Variable("RETAKE_BROWSER") : executable;
  if (name.empty()) {
    const std::vector<InstalledBrowser> found = FindBrowsers();
    if (!found.empty()) return found.front();
    return absl::FailedPreconditionError(absl::StrCat("no Chromium was found; ", kInstallAdvice));
  }
  const char* origin = executable.empty() ? "RETAKE_BROWSER" : "--browser";
  const fs::path path = absl::StrContains(name, '/') ? fs::path(name) : OnPath(name).value_or("");
  if (IsProgram(path)) return InstalledBrowser{path, origin};
  return absl::FailedPreconditionError(absl::StrCat("the browser ", name, ", named by ", origin,
                                                    ", is not a program that can be run; `retake doctor` lists the "
                                                    "browsers on this machine"));
}

}  // namespace retake
