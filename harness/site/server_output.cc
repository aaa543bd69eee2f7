#include "harness/site/server_output.h"

#include <algorithm>
#include <regex>

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

namespace retake {
namespace {

constexpr size_t kLongestLine = 1000;
constexpr size_t kLinesKept = 100;
constexpr size_t kMentionsKept = 32;

enum Rank { kLabelledLocal, kWholeUrl, kPortAlone };

std::string WithoutEscapes(const std::string& line) {
  // A control sequence, such as a colour; or an operating system command, such as a hyperlink's target.
  static const std::regex escape("\x1b\\[[0-?]*[ -/]*[@-~]|\x1b\\][^\x07\x1b]*(\x07|\x1b\\\\)|\x1b[ -/]*[0-~]");
  return std::string(absl::StripTrailingAsciiWhitespace(std::regex_replace(line, escape, "")));
}

}  // namespace

void ServerOutput::AddMentions(const std::string& line, std::vector<Mention>& mentions) {
  constexpr auto kAnyCase = std::regex::icase;
  static const std::regex about_another(R"(prox(y|ied|ies)\b|proxying|in use|debugger|inspector|devtools)", kAnyCase);
  static const std::regex labelled(R"(\b(local|loopback):)", kAnyCase);
  static const std::regex address(
      R"((?:(https?)://|^|[\s(])((?:[\w-]+\.)*localhost|127(?:\.\d+){3}|0\.0\.0\.0|\[::1?\]))"
      R"((:\d+)?(?![\w-]|\.\w)(/[\w\-.~%/?=&#+@:]*[\w/=]|/)?)");
  static const std::regex port(R"(\b(?:listening|running|started|serving|ready)\b.*\bport:? ?(\d+))", kAnyCase);
  const auto add = [&](const std::string& url, Rank rank) {
    const auto known = std::ranges::find(mentions, url, &Mention::url);
    if (known != mentions.end()) {
      known->rank = std::min<int>(known->rank, rank);
    } else if (mentions.size() < kMentionsKept || rank == kLabelledLocal) {
      mentions.resize(std::min(mentions.size(), kMentionsKept));
      mentions.push_back({url, rank});
    }
  };

  for (std::sregex_iterator next(line.begin(), line.end(), address); next != std::sregex_iterator(); ++next) {
    const std::smatch& match = *next;
    const std::string before = line.substr(0, match.position());
    if ((!match[1].matched && !match[3].matched) || std::regex_search(before, about_another)) continue;
    const std::string host = match[2] == "0.0.0.0" ? "127.0.0.1" : match[2] == "[::]" ? "[::1]" : match.str(2);
    const Rank rank = std::regex_search(before, labelled) ? kLabelledLocal : match[1].matched ? kWholeUrl : kPortAlone;
    add(absl::StrCat(match[1].matched ? match.str(1) : "http", "://", host, match.str(3),
                     match[4].matched ? match.str(4) : "/"),
        rank);
  }
  if (std::smatch match; std::regex_search(line, match, port) && !std::regex_search(line, about_another)) {
    add(absl::StrCat("http://localhost:", match.str(1), "/"), kPortAlone);
  }
}

void ServerOutput::Append(absl::string_view bytes) {
  const std::lock_guard lock(mutex_);
  for (const char byte : bytes) {
    if (byte != '\n' && byte != '\r') {
      if (unfinished_line_.size() < kLongestLine) unfinished_line_ += byte;
      continue;
    }
    std::string line = WithoutEscapes(std::exchange(unfinished_line_, {}));
    if (line.empty()) continue;
    AddMentions(line, mentions_);
    lines_.push_back(std::move(line));
    if (lines_.size() > kLinesKept) lines_.pop_front();
  }
}

std::string ServerOutput::LastLines(size_t count) const {
  const std::lock_guard lock(mutex_);
  std::deque<std::string> lines = lines_;
  if (std::string last = WithoutEscapes(unfinished_line_); !last.empty()) lines.push_back(std::move(last));
  while (lines.size() > count) lines.pop_front();
  return absl::StrJoin(lines, "\n");
}

std::vector<std::string> ServerOutput::LocalUrls() const {
  const std::lock_guard lock(mutex_);
  std::vector<Mention> mentions = mentions_;
  AddMentions(WithoutEscapes(unfinished_line_), mentions);
  std::ranges::stable_sort(mentions, {}, &Mention::rank);
  std::vector<std::string> urls;
  for (const Mention& mention : mentions) {
    if (mention.rank == kLabelledLocal || mentions.front().rank != kLabelledLocal) urls.push_back(mention.url);
  }
  return urls;
}

}  // namespace retake
