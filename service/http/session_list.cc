#include "service/http/session_list.h"

#include <algorithm>
#include <tuple>
#include <vector>

#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include "recorder/transcript_writer.h"
#include "report/page.h"

namespace retake::http {

namespace fs = std::filesystem;

absl::StatusOr<fs::path> SessionList::Find(absl::string_view name) const {
  fs::path path = folder_ / std::string(name);
  std::error_code error;
  if (absl::EndsWith(name, ".retake") && !absl::StrContains(name, '/') && !absl::StrContains(name, '\0') &&
      fs::is_regular_file(fs::symlink_status(path, error))) {
    return path;
  }
  return absl::NotFoundError("there is no such session");
}

std::string SessionList::Json(const std::set<std::string>& running, size_t limit) {
  std::vector<std::tuple<bool, fs::file_time_type, std::string>> files;
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_, error)) {
    const std::string name = entry.path().filename();
    if (!Find(name).ok()) continue;
    // Running sessions keep their places as their files grow.
    const bool is_running = running.contains(name);
    files.emplace_back(is_running, is_running ? fs::file_time_type() : entry.last_write_time(error), name);
  }
  std::ranges::sort(files, std::greater());

  const absl::MutexLock lock(&mutex_);
  std::set<std::string> listed;
  std::vector<std::string> sessions;
  for (const auto& [is_running, time, name] : files) {
    if (sessions.size() == limit) break;
    listed.insert(name);
    sessions.push_back(Summarize(name, is_running));
  }
  std::erase_if(summaries_, [&](const auto& entry) { return !listed.contains(entry.first); });
  return absl::StrCat("{\"total\":", files.size(), ",\"sessions\":[", absl::StrJoin(sessions, ","), "]}");
}

std::string SessionList::Summarize(const std::string& name, bool running) {
  Summary& summary = summaries_.try_emplace(name, Summary{TranscriptTail(folder_ / name)}).first->second;
  const auto count = [&](const v1::Record& record) {
    if (record.has_header()) summary.header = record.header();
    summary.finished = record.has_end();
    if (!record.has_step()) return true;
    const v1::Step& step = record.step();
    ++summary.steps;
    summary.errors += step.has_error() + std::ranges::count(step.logs(), v1::LOG_LEVEL_ERROR, &v1::LogEntry::level);
    if (step.has_screenshot()) {
      summary.shown.set_url(step.url());
      summary.shown.set_title(step.title());
      *summary.shown.mutable_screenshot() = step.screenshot();
    }
    return true;
  };
  // Another service may have the same folder.
  running = running || (!summary.finished && IsBeingWritten(folder_ / name));
  const bool readable = summary.finished || summary.tail.Advance(count).ok();
  const char* state = summary.finished ? "finished" : running ? "running" : readable ? "unfinished" : "damaged";
  return absl::StrCat("{\"name\":", JsonString(name), ",\"state\":\"", state, "\",\"steps\":", summary.steps,
                      ",\"errors\":", summary.errors, ",\"url\":", JsonString(summary.shown.url()),
                      ",\"title\":", JsonString(summary.shown.title()),
                      ",\"picture\":", JsonString(summary.shown.screenshot().blob_id()),
                      ",\"header\":", JsonLine(summary.header), "}");
}

}  // namespace retake::http
