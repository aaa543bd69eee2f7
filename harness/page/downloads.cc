#include "harness/page/downloads.h"

#include <algorithm>
#include <filesystem>
#include <utility>

#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/strip.h>

#include "base/text.h"

namespace retake {
namespace {

constexpr size_t kMaxDownloads = 1000;

std::string TooLarge(size_t limit, absl::string_view what) {
  return absl::StrCat("it passes the limit of ", FormatBytes(limit), " for ", what);
}

}  // namespace

// A blob that the page gave no name is named after the random part of its URL.
std::string FileNameOf(const Json& download) {
  const absl::string_view url = download["url"].view();
  absl::string_view name = download["suggestedFilename"].view();
  const bool is_random = absl::StartsWith(url, "blob:") && absl::ConsumePrefix(&name, url.substr(url.rfind('/') + 1));
  return absl::StrCat(is_random ? "download" : "", name);
}

Downloads::Downloads(PageContext& context, Tabs& tabs, Clock& clock, const Secrets& secrets,
                     const std::filesystem::path& parent)
    : context_(context), tabs_(tabs), clock_(clock), secrets_(secrets) {
  std::string refusal = "an attached or a visible browser saves no files";
  if (!parent.empty()) {
    absl::StatusOr<TemporaryFolder> made =
        TemporaryFolder::Create((std::filesystem::absolute(parent) / "downloads-").string());
    refusal = std::string(made.status().message());
    if (made.ok()) folder_.emplace(*std::move(made));
  }
  tabs.OnAttach([this](const Target& target) {
    if (target.kind != Target::kTab || target.tab->number > 1) return;
    JsonObject behavior{{"behavior", folder_ ? "allowAndName" : "deny"}, {"eventsEnabled", true}};
    if (folder_) behavior["downloadPath"] = folder_->path().string();
    context_.cdp.Post("", "Browser.setDownloadBehavior", tabs_.InContext(std::move(behavior)));
  });
  context_.cdp.On("Browser.downloadWillBegin", [this, refusal](auto&, const Json& begun) {
    if (files_.size() + running_.size() >= kMaxDownloads)
      return context_.cdp.Post("", "Browser.cancelDownload", tabs_.InContext({{"guid", begun["guid"].text()}}));
    Running& download = running_.emplace_back(Running{.guid = begun["guid"].text(), .has_ended = !folder_});
    download.summary.set_name(context_.journal.Clean(FileNameOf(begun), 300));
    download.summary.set_url(context_.journal.Clean(begun["url"].view(), 2000));
    download.summary.set_problem(refusal);
  });
  context_.cdp.On("Browser.downloadProgress", [this](auto&, const Json& progress) { NoteProgress(progress); });
}

void Downloads::NoteProgress(const Json& progress) {
  const auto download = std::ranges::find(running_, progress["guid"].view(), &Running::guid);
  if (download == running_.end() || download->has_ended) return;
  download->has_ended = progress["state"].view() != "inProgress";
  if (std::max(progress["receivedBytes"].number(), progress["totalBytes"].number()) > kMaxDownloadSize) {
    download->summary.set_problem(TooLarge(kMaxDownloadSize, "a download"));
    download->has_ended = true;
    context_.cdp.Post("", "Browser.cancelDownload", tabs_.InContext({{"guid", download->guid}}));
  } else if (progress["state"].view() == "canceled") {
    download->summary.set_problem("it was broken off");
  }
}

absl::Status Downloads::Collect() {
  const auto all_ended = [&] {
    return std::ranges::all_of(running_, [](const Running& one) { return one.has_ended || one.was_awaited; });
  };
  const absl::Time end = absl::Now() + absl::Milliseconds(context_.settling.response_wait_ms());
  while (!all_ended() && absl::Now() < end) {
    // The page may have yet to hand over the content of a blob.
    RETURN_IF_ERROR(clock_.Flush(/*with_motion=*/false).status());
    RETURN_IF_ERROR(context_.cdp.WaitUntil(all_ended, absl::Now() + absl::Milliseconds(20), "a download").status());
  }
  for (Running& download : running_) {
    if (download.has_ended) {
      Keep(download);
    } else if (!std::exchange(download.was_awaited, true)) {
      context_.journal.Note(v1::EVENT_KIND_STILL_BUSY,
                            absl::StrCat("The download of \"", download.summary.name(), "\""));
    }
  }
  std::erase_if(running_, [](const Running& one) { return one.has_ended; });
  return absl::OkStatus();
}

void Downloads::Keep(const Running& download) {
  File& file = files_.emplace_back(File{.summary = download.summary});
  if (!folder_) return;
  const std::filesystem::path path = folder_->path() / std::filesystem::path(download.guid).filename();
  const absl::StatusOr<std::string> content = ReadFile(path, kMaxDownloadSize);
  std::error_code ignored;
  std::filesystem::remove(path, ignored);
  if (!file.summary.problem().empty()) return;
  if (!content.ok()) return file.summary.set_problem("the browser did not save it");
  if (kept_bytes_ + content->size() > kMaxDownloadsSize)
    return file.summary.set_problem(TooLarge(kMaxDownloadsSize, "a launch's downloads"));
  // A text may be the page's own, made of what was typed.
  const bool is_text = !absl::StrContains(*content, '\0');
  file.content = secrets_.empty()
                     ? *content
                     : secrets_.Redact(*content, is_text ? Secrets::Place::kShown : Secrets::Place::kReceived);
  file.summary.set_size(file.content.size());
  kept_bytes_ += file.content.size();
}

std::vector<Downloads::File> Downloads::TakeNew() {
  return {files_.begin() + static_cast<ptrdiff_t>(std::exchange(taken_, files_.size())), files_.end()};
}

}  // namespace retake
