#include "harness/network/url.h"

#include <algorithm>
#include <array>
#include <regex>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/strip.h>

#include "base/text.h"

namespace retake {

std::string SchemeOf(absl::string_view url) {
  const auto* const end =
      std::ranges::find_if(url, [](char c) { return !absl::ascii_isalnum(c) && c != '+' && c != '-' && c != '.'; });
  if (end == url.end() || *end != ':' || !absl::ascii_isalpha(url.front())) return "";
  return absl::AsciiStrToLower(url.substr(0, end - url.begin()));
}

absl::string_view OriginOf(absl::string_view url) {
  const size_t scheme = SchemeOf(url).size();
  if (scheme == 0 || !absl::StartsWith(url.substr(scheme), "://")) return "";
  return url.substr(0, url.find_first_of("/\\?#", scheme + 3));
}

std::string HostOf(absl::string_view url) {
  absl::string_view host = OriginOf(url);
  host.remove_prefix(host.find_last_of("/@") + 1);
  return absl::AsciiStrToLower(absl::ConsumePrefix(&host, "[") ? host.substr(0, host.find(']'))
                                                               : host.substr(0, host.find(':')));
}

absl::string_view WithoutQuery(absl::string_view url) { return url.substr(0, url.find_first_of("?#")); }

std::string MoveOrigin(absl::string_view url, absl::string_view from, absl::string_view to) {
  if (from.empty()) return std::string(url);
  const absl::string_view origin = OriginOf(url);
  const absl::string_view rest = url.substr(origin.size());
  if (origin == from) return absl::StrCat(to, rest);
  const auto as_socket = [](absl::string_view web) { return absl::StrCat("ws", absl::StripPrefix(web, "http")); };
  return origin == as_socket(from) ? absl::StrCat(as_socket(to), rest) : std::string(url);
}

std::string WithoutLoopbackPorts(const std::string& text) {
  static const std::regex kPort(R"(((localhost|127\.0\.0\.1|0\.0\.0\.0|::1\]|%3A1%5D)(:|%3A|%253A))\d{1,5})",
                                std::regex::icase);
  return std::regex_replace(text, kPort, "$1*");
}

bool MatchesAnyUrl(absl::string_view url, const std::vector<std::string>& globs) {
  const absl::string_view path = url.substr(OriginOf(url).size());
  return std::ranges::any_of(globs, [&](const std::string& glob) {
    return std::ranges::any_of(std::array{url, path, WithoutQuery(url), WithoutQuery(path)},
                               [&](absl::string_view form) { return MatchesGlob(form, glob); });
  });
}

std::string CompleteUrl(absl::string_view typed, absl::string_view current) {
  const absl::string_view url = absl::StripAsciiWhitespace(typed);
  if (absl::StartsWith(url, "//")) return absl::StrCat("http:", url);
  if (absl::StartsWith(url, "/")) return absl::StrCat(OriginOf(current), url);
  // In "localhost:3000" the colon begins a port.
  const size_t scheme = SchemeOf(url).size();
  const absl::string_view after = url.substr(0, url.find_first_of("/?#")).substr(scheme == 0 ? 0 : scheme + 1);
  const bool has_scheme = scheme > 0 && (after.empty() || !std::ranges::all_of(after, absl::ascii_isdigit));
  return has_scheme ? std::string(url) : absl::StrCat("http://", url);
}

}  // namespace retake
