#include "harness/proxy/routes.h"

#include <arpa/inet.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>
#include <absl/strings/strip.h>

#include "base/text.h"

namespace retake {
namespace {

// An IPv4 address has its place within IPv6.
using Address = std::array<uint8_t, 16>;

std::optional<Address> ParseAddress(absl::string_view text) {
  const std::string bare(absl::StripSuffix(absl::StripPrefix(text, "["), "]"));
  const std::string wide = absl::StrContains(bare, ':') ? bare : "::ffff:" + bare;
  Address address{};
  return inet_pton(AF_INET6, wide.c_str(), address.data()) == 1 ? std::optional(address) : std::nullopt;
}

// `range` is such as "10.0.0.0/8".
bool IsInRange(absl::string_view host, absl::string_view range) {
  const std::pair<absl::string_view, absl::string_view> parts = absl::StrSplit(range, '/');
  const std::optional<Address> address = ParseAddress(host);
  const std::optional<Address> first = ParseAddress(parts.first);
  unsigned bits = 0;
  if (!address || !first || !absl::SimpleAtoi(parts.second, &bits)) return false;
  if (!absl::StrContains(parts.first, ':')) bits += 96;
  for (unsigned bit = 0; bit < std::min(bits, 128U); ++bit) {
    if ((((*address)[bit / 8] ^ (*first)[bit / 8]) & (0x80 >> (bit % 8))) != 0) return false;
  }
  return true;
}

bool IsInAnyRange(absl::string_view host, std::initializer_list<const char*> ranges) {
  return std::ranges::any_of(ranges, [&](const char* range) { return IsInRange(host, range); });
}

std::string ProxyVariable(const std::string& name) {
  const char* value = std::getenv(name.c_str());
  if (value == nullptr) value = std::getenv(absl::AsciiStrToUpper(name).c_str());
  return value == nullptr ? "" : value;
}

std::vector<std::string> ListItems(const std::string& list, const char* separators) {
  std::vector<std::string> items = absl::StrSplit(list, absl::ByAnyChar(separators), absl::SkipWhitespace());
  for (std::string& item : items) absl::StripAsciiWhitespace(&item);
  return items;
}

bool MatchesServer(const std::string& glob, absl::string_view host, absl::string_view port) {
  return MatchesGlob(host, glob) || MatchesGlob(absl::StrCat(host, ":", port), glob);
}

}  // namespace

Routes::Routes(const std::vector<std::string>& browser_flags) {
  for (const std::string& flag : browser_flags) {
    const std::pair<std::string, std::string> parts =
        absl::StrSplit(absl::StripPrefix(flag, "--"), absl::MaxSplits('=', 1));
    flags_[parts.first] = parts.second;
  }
  if (flags_.contains("no-proxy-server")) return;
  if (flags_.contains("proxy-server")) {
    for (const std::string& rule : ListItems(Flag("proxy-server"), ";")) {
      const size_t equals = rule.find('=');
      const bool has_scheme = equals < rule.find(':');
      const std::string proxies = has_scheme ? rule.substr(equals + 1) : rule;
      proxies_[has_scheme ? rule.substr(0, equals) : ""] = proxies.substr(0, proxies.find(','));
    }
    for (const std::string& rule : ListItems(Flag("proxy-bypass-list"), ";,"))
      bypassed_.push_back(rule.starts_with('.') ? "*" + rule : rule);
    return;
  }
  for (const std::string scheme : {"http", "https", "all"}) {
    if (std::string proxy = ProxyVariable(scheme + "_proxy"); !proxy.empty())
      proxies_[scheme == "all" ? "" : scheme] = std::move(proxy);
  }
  for (const std::string& rule : ListItems(ProxyVariable("no_proxy"), ", ")) {
    bypassed_.push_back(rule);
    bypassed_.push_back(absl::StrCat(rule.starts_with('.') ? "*" : "*.", rule));
  }
}

bool Routes::NeedChromium(const std::vector<std::string>& browser_flags) {
  constexpr const char* kFlags[] = {"--proxy-pac-url", "--proxy-auto-detect", "--auth-server-allowlist",
                                    "--ignore-certificate-errors-spki-list"};
  return std::ranges::any_of(browser_flags, [&](const std::string& flag) {
    return std::ranges::any_of(kFlags, [&](const char* name) { return flag.starts_with(name); });
  });
}

std::string Routes::ProxyFor(absl::string_view scheme, absl::string_view host, absl::string_view port) const {
  const bool is_near = host == "localhost" || absl::EndsWith(host, ".localhost") ||
                       IsInAnyRange(host, {"127.0.0.0/8", "::1/128", "169.254.0.0/16", "fe80::/10"});
  const auto bypasses = [&](const std::string& rule) {
    return MatchesServer(absl::AsciiStrToLower(rule), host, port) || IsInRange(host, rule) ||
           (rule == "<local>" && !absl::StrContains(host, '.'));
  };
  if ((is_near && std::ranges::count(bypassed_, "<-loopback>") == 0) || std::ranges::any_of(bypassed_, bypasses))
    return "";
  auto found = proxies_.find(std::string(scheme));
  if (found == proxies_.end()) found = proxies_.find("");
  if (found == proxies_.end()) found = proxies_.find("socks");
  if (found == proxies_.end() || found->second == "direct://") return "";
  std::string proxy(absl::StripSuffix(found->second, "/"));
  if (!absl::StrContains(proxy, "://")) proxy.insert(0, found->first == "socks" ? "socks4://" : "http://");
  if (proxy.starts_with("http:") && proxy.find_last_not_of("0123456789") != proxy.rfind(':')) proxy += ":80";
  // Chromium lets a SOCKS 5 proxy look names up.
  const bool is_socks5 = proxy.starts_with("socks5://") || proxy.starts_with("socks://");
  return is_socks5 ? "socks5h" + proxy.substr(proxy.find(':')) : proxy;
}

std::optional<std::string> Routes::Mapped(absl::string_view host, absl::string_view port) const {
  std::optional<std::string> mapped;
  for (const std::string& rule : ListItems(Flag("host-resolver-rules"), ",")) {
    const std::vector<std::string> words = ListItems(absl::AsciiStrToLower(rule), " ");
    if (words.size() < 2 || !MatchesServer(words[1], host, port)) continue;
    if (words[0] == "exclude") return std::nullopt;
    if (words.size() == 3 && !mapped) mapped = absl::EndsWith(words[2], "notfound") ? "" : words[2];
  }
  return mapped;
}

bool Routes::IsPublic(const std::string& address, int port) const {
  for (const std::string& rule : ListItems(Flag("ip-address-space-overrides"), ",")) {
    const std::pair<std::string, std::string> parts = absl::StrSplit(rule, '=');
    const size_t colon = std::min(parts.first.rfind(':'), parts.first.size() - 1);
    const std::string ruled_port = parts.first.substr(colon + 1);
    const bool names_it = ParseAddress(parts.first.substr(0, colon)) == ParseAddress(address) &&
                          (ruled_port == "0" || ruled_port == absl::StrCat(port));
    if (names_it || IsInRange(address, parts.first)) return parts.second == "public";
  }
  // The table of the Local Network Access specification.
  return !IsInAnyRange(address, {"0.0.0.0/8", "10.0.0.0/8", "100.64.0.0/10", "127.0.0.0/8", "169.254.0.0/16",
                                 "172.16.0.0/12", "192.168.0.0/16", "198.18.0.0/15", "::/127", "fc00::/7", "fe80::/10",
                                 "fec0::/10", "2001:db8::/32", "3fff::/20"});
}

std::string Routes::Flag(const std::string& name) const {
  const auto found = flags_.find(name);
  return found == flags_.end() ? "" : found->second;
}

}  // namespace retake
