#include "check/save_watcher.h"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <condition_variable>
#include <iterator>
#include <mutex>
#include <set>
#include <utility>

#include <absl/time/clock.h>

#include "check/find.h"
#include "flow/reader.h"

namespace retake {
namespace {

constexpr absl::Duration kShortestPoll = absl::Milliseconds(150);
// A large tree is scanned for at most a tenth of the time.
constexpr int kRestPerScan = 9;
constexpr int kStreakOfOutput = 3;
// A file that is written without end must not hold the check off.
constexpr int kMaxPollsWhileSaving = 10;

template <typename Stamps>
std::set<std::string> ChangedPaths(const Stamps& before, const Stamps& after) {
  std::vector<std::pair<std::string, typename Stamps::mapped_type>> changed;
  std::set_symmetric_difference(before.begin(), before.end(), after.begin(), after.end(), std::back_inserter(changed));
  std::set<std::string> paths;
  for (auto& [path, stamp] : changed) paths.insert(std::move(path));
  return paths;
}

}  // namespace

void SaveWatcher::BeginCheck() {
  roots_ = FindRoots();
  at_start_ = Scan();
}

std::filesystem::path SaveWatcher::AwaitSave() {
  Stamps stamps = Scan();
  std::string saved;
  std::map<std::string, int> streaks;
  for (const std::string& path : ChangedPaths(at_start_, stamps)) {
    streaks[path] = streaks_[path] + 1;
    if (streaks[path] < kStreakOfOutput) saved = path;
  }
  streaks_ = std::move(streaks);
  while (saved.empty()) {
    const Stamps before = stamps;
    if (!Rescan(stamps)) return {};
    if (stamps != before) saved = *ChangedPaths(before, stamps).begin();
  }
  for (int polls = 0; polls < kMaxPollsWhileSaving; ++polls) {
    const Stamps before = stamps;
    if (!Rescan(stamps)) return {};
    if (stamps == before) break;
  }
  return ShownPath(saved);
}

std::vector<std::filesystem::path> SaveWatcher::FindRoots() const {
  std::set<std::filesystem::path> roots = {".", options_.session.browser.fonts_folder};
  roots.insert(options_.paths.begin(), options_.paths.end());
  for (const std::filesystem::path& path : FindFlows(options_.paths).value_or(std::vector<std::filesystem::path>())) {
    std::error_code ignored;
    std::filesystem::path folder = absolute(path, ignored).lexically_normal().parent_path();
    roots.insert(folder);
    for (; folder.has_relative_path(); folder = folder.parent_path()) {
      roots.insert({folder / "retake.yaml", folder / "retake.yml"});
    }
    const absl::StatusOr<Flow> flow = ReadFlow(path, options_.variables);
    if (!flow.ok()) continue;
    roots.insert({flow->serve, flow->run_folder, flow->fonts, flow->responses, flow->login});
    roots.insert(flow->included_files.begin(), flow->included_files.end());
  }
  // A flow that has just become unreadable names no folder.
  roots.insert(roots_.begin(), roots_.end());
  roots.erase("");
  return {roots.begin(), roots.end()};
}

SaveWatcher::Stamps SaveWatcher::Scan() const {
  std::set<std::pair<dev_t, ino_t>> passed;
  struct stat info{};
  if (stat(options_.out.c_str(), &info) == 0) passed.emplace(info.st_dev, info.st_ino);
  for (const int output : {STDOUT_FILENO, STDERR_FILENO}) {
    if (fstat(output, &info) == 0) passed.emplace(info.st_dev, info.st_ino);
  }
  Stamps stamps;
  for (std::vector<std::filesystem::path> todo(roots_.rbegin(), roots_.rend()); !todo.empty();) {
    const std::filesystem::path path = std::move(todo.back());
    todo.pop_back();
    if (stat(path.c_str(), &info) != 0 || !passed.emplace(info.st_dev, info.st_ino).second) continue;
    if (S_ISREG(info.st_mode)) {
      stamps[path] = {info.st_ino, info.st_size, absl::ToUnixNanos(absl::TimeFromTimespec(info.st_ctim))};
    }
    std::error_code error;
    if (!S_ISDIR(info.st_mode)) continue;
    for (std::filesystem::directory_iterator entry(path, error), end; !error && entry != end; entry.increment(error)) {
      const std::string name = entry->path().filename();
      // An editor's own files are hidden, or end in "~".
      const bool is_hidden = (name.starts_with('.') && !name.starts_with(".env")) || name.ends_with('~');
      if (!is_hidden && name != "node_modules") todo.push_back(entry->path());
    }
  }
  return stamps;
}

bool SaveWatcher::Rescan(Stamps& stamps) const {
  const absl::Time start = absl::Now();
  Stamps fresh = Scan();
  std::mutex mutex;
  std::unique_lock lock(mutex);
  const absl::Duration rest = std::max(kShortestPoll, kRestPerScan * (absl::Now() - start));
  std::condition_variable_any().wait_for(lock, options_.stop, absl::ToChronoMilliseconds(rest), [] { return false; });
  stamps = std::move(fresh);
  return !options_.stop.stop_requested();
}

}  // namespace retake
