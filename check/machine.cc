#include "check/machine.h"

#include <fcntl.h>
#include <link.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdlib>
#include <set>
#include <span>
#include <vector>

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>

#include "base/files.h"
#include "base/spawn.h"
#include "harness/chromium/find.h"
#include "harness/chromium/fonts.h"
#include "recorder/format.h"

namespace retake {
namespace {

constexpr size_t kMaxLauncherSize = size_t{1} << 20;
constexpr int kVersionPatienceMs = 10'000;

std::string VariableOrNothing(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

// The program's ELF notes, among which is the linker's hash of it.
std::string ProgramNotes() {
  std::string notes;
  const auto read_first = [](dl_phdr_info* program, size_t, void* text) {
    for (const auto& segment : std::span(program->dlpi_phdr, program->dlpi_phnum)) {
      if (segment.p_type != PT_NOTE) continue;
      // NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as integers.
      const auto* start = reinterpret_cast<const char*>(program->dlpi_addr + segment.p_vaddr);
      static_cast<std::string*>(text)->append(start, segment.p_memsz);
    }
    return 1;
  };
  dl_iterate_phdr(read_first, &notes);
  return notes;
}

// Of a file, or of the names and the content of all the files in a folder.
std::string DigestOfTree(const std::filesystem::path& root) {
  std::set<std::string> files = {BlobId(ReadFile(root, kMaxBlobSize).value_or(""))};
  std::error_code error;
  std::filesystem::recursive_directory_iterator entry(
      root, std::filesystem::directory_options::follow_directory_symlink, error);
  for (; !error && entry != std::filesystem::recursive_directory_iterator(); entry.increment(error)) {
    if (std::error_code ignored; !entry->is_regular_file(ignored)) continue;
    files.insert(absl::StrCat(entry->path().lexically_relative(root).string(), " ",
                              BlobId(ReadFile(entry->path(), kMaxBlobSize).value_or(""))));
  }
  return BlobId(absl::StrJoin(files, "\n"));
}

absl::StatusOr<std::string> DigestOfFonts(const std::filesystem::path& folder) {
  if (!folder.empty()) return DigestOfTree(folder);
  ASSIGN_OR_RETURN(const v1::FontSet fonts, ListFonts(folder));
  const std::string home = VariableOrNothing("HOME");
  std::string digest = fonts.fingerprint();
  for (const std::string& rules : {std::string("/etc/fonts"), home + "/.fonts.conf", home + "/.config/fontconfig",
                                   VariableOrNothing("XDG_CONFIG_HOME") + "/fontconfig",
                                   VariableOrNothing("FONTCONFIG_FILE"), VariableOrNothing("FONTCONFIG_PATH")}) {
    digest += DigestOfTree(rules);
  }
  return digest;
}

// Such as "Chromium 156.0.8078.73". Empty if the browser does not say.
std::string AskForVersion(const std::filesystem::path& browser) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) return "";
  const Descriptor output(ends[0]);
  Descriptor input(ends[1]);
  const Descriptor nothing(open("/dev/null", O_RDWR | O_CLOEXEC));
  const absl::StatusOr<pid_t> child =
      Spawn({.command = {browser, "--version"}, .descriptors = {nothing.get(), input.get(), nothing.get()}}, "");
  if (!child.ok()) return "";
  input = Descriptor();
  std::string said;
  std::array<char, 256> piece{};
  for (pollfd ready{.fd = output.get(), .events = POLLIN};
       said.size() < kMaxLauncherSize && poll(&ready, 1, kVersionPatienceMs) > 0;) {
    const ssize_t count = read(output.get(), piece.data(), piece.size());
    if (count <= 0) break;
    said.append(piece.data(), count);
  }
  kill(-*child, SIGKILL);
  waitpid(*child, nullptr, 0);
  return said;
}

}  // namespace

absl::StatusOr<std::string> Machine::Digest(const BrowserOptions& browser) {
  const std::lock_guard lock(mutex_);
  std::string& digest = digests_by_fonts_[browser.fonts_folder];
  if (!digest.empty()) return digest;
  ASSIGN_OR_RETURN(const InstalledBrowser installed, ChooseBrowser(browser.executable));
  ASSIGN_OR_RETURN(const std::string fonts, DigestOfFonts(browser.fonts_folder));
  std::error_code ignored;
  const uintmax_t size = file_size(installed.path, ignored);
  const std::string launcher = size > kMaxLauncherSize ? "" : ReadFile(installed.path, kMaxLauncherSize).value_or("");
  digest = BlobId(absl::StrCat(ProgramNotes(), "\n", installed.path.string(), "\n", size, "\n", launcher, "\n",
                               absl::StrJoin(browser.flags, "\n"), "\n", browser.no_sandbox, fonts));
  return digest;
}

bool Machine::HasBrowser(const BrowserOptions& browser, const std::string& product) {
  const std::lock_guard lock(mutex_);
  if (!version_line_) {
    const absl::StatusOr<InstalledBrowser> installed = ChooseBrowser(browser.executable);
    version_line_ = installed.ok() ? AskForVersion(installed->path) : "";
  }
  const std::vector<std::string> words = absl::StrSplit(*version_line_, absl::ByAnyChar(" \n"), absl::SkipEmpty());
  return std::ranges::count(words, product.substr(product.find('/') + 1)) > 0;
}

}  // namespace retake
