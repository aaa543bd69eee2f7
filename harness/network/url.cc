#include "harness/network/url.h"

#include <algorithm>
#include <array>
#include <regex>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>
#include <absl/strings/strip.h>
#include <boost/url/authority_view.hpp>
#include <boost/url/encode.hpp>
#include <boost/url/grammar/lut_chars.hpp>
#include <boost/url/parse.hpp>

#include "base/text.h"

namespace retake {

std::string SchemeOf(absl::string_view url) {
  const auto parsed = boost::urls::parse_uri({url.data(), url.find(':') + 1});
  return parsed ? absl::AsciiStrToLower(std::string(parsed->scheme())) : "";
}

absl::string_view OriginOf(absl::string_view url) {
  const size_t scheme = SchemeOf(url).size();
  if (scheme == 0 || !absl::StartsWith(url.substr(scheme), "://")) return "";
  return url.substr(0, url.find_first_of("/\\?#", scheme + 3));
}

std::string HostOf(absl::string_view url) {
  // A browser allows anything before the last "@". It decodes a "%" after that, so such a host is not what it seems.
  absl::string_view authority = OriginOf(url);
  authority.remove_prefix(authority.find_last_of("/@") + 1);
  if (absl::StrContains(authority, '%')) return "";
  // RFC 3986 wants the letters of an international name encoded. With its dots encoded too, Boost 1.81 does not
  // mistake the start of "127.0.0.1.example.com" for an address, and refuse the rest.
  static constexpr boost::urls::grammar::lut_chars kAscii([](unsigned char c) { return c < 0x80; });
  const auto plain = absl::StartsWith(authority, "[") ? kAscii : kAscii - '.';
  const std::string encoded = boost::urls::encode({authority.data(), authority.size()}, plain);
  const auto parsed = boost::urls::parse_authority(encoded);
  return parsed ? absl::AsciiStrToLower(parsed->host_address()) : "";
}

absl::string_view WithoutQuery(absl::string_view url) { return url.substr(0, url.find_first_of("?#")); }

std::string MeaningfulQuery(absl::string_view url) {
  const auto is_meaningful = [](absl::string_view parameter) {
    absl::string_view value = parameter.substr(parameter.find('=') + 1);
    absl::ConsumePrefix(&value, "0.");
    constexpr size_t kDigitsOfUnixTime = 10;
    const bool is_time_or_random = value.size() >= kDigitsOfUnixTime && std::ranges::all_of(value, absl::ascii_isdigit);
    // jQuery and socket.io use these two names.
    return !is_time_or_random && !absl::StartsWith(parameter, "_=") && !absl::StartsWith(parameter, "t=");
  };
  url = url.substr(0, url.find('#'));
  const size_t start = url.find('?');
  return start == absl::string_view::npos
             ? ""
             : absl::StrJoin(absl::StrSplit(url.substr(start + 1), '&', is_meaningful), "&");
}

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
