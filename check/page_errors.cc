#include "check/page_errors.h"

#include <algorithm>

#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>

#include "base/text.h"
#include "harness/network/url.h"
#include "recorder/describe.h"

namespace retake {
namespace {

std::string WithoutAddress(std::string line, absl::string_view base_url) {
  const std::string origin(OriginOf(base_url));
  if (!origin.empty()) {
    absl::StrReplaceAll({{origin + "/", "/"}, {"ws" + origin.substr(4) + "/", "/"}}, &line);
  }
  return WithoutLoopbackPorts(line);
}

}  // namespace

std::vector<std::string> PageErrors(const v1::Step& step, absl::string_view base_url,
                                    const std::vector<std::string>& ignored) {
  std::vector<std::string> lines;
  const auto add = [&](const std::string& original) {
    std::string line = WithoutAddress(original, base_url);
    const auto excuses = [&](const std::string& glob) {
      const std::string anywhere = absl::StrCat("*", glob, "*");
      return !glob.empty() && (MatchesGlob(original, anywhere) || MatchesGlob(line, anywhere));
    };
    if (std::ranges::none_of(ignored, excuses) && std::ranges::count(lines, line) == 0)
      lines.push_back(std::move(line));
  };
  for (const v1::LogEntry& entry : step.logs()) {
    if (entry.level() == v1::LOG_LEVEL_ERROR) add(Describe(entry));
  }
  return lines;
}

}  // namespace retake
