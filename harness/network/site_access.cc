#include "harness/network/site_access.h"

#include <algorithm>
#include <cstdlib>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/strip.h>

#include "base/percent.h"
#include "base/text.h"
#include "harness/network/url.h"

namespace retake {
namespace {

// The origin as the browser writes it. A glob stays one.
std::string PlainOrigin(absl::string_view url) {
  const std::string whole = absl::AsciiStrToLower(url);
  const size_t host = whole.find("://");
  if (host == std::string::npos) return "";
  std::string origin = whole.substr(0, whole.find_first_of("/?#", host + 3));
  if (const size_t at = origin.rfind('@'); at != std::string::npos) origin.erase(host + 3, at + 1 - (host + 3));
  return std::string(absl::StripSuffix(origin, origin.starts_with("https:") ? ":443" : ":80"));
}

}  // namespace

std::optional<v1::HttpCredentials> TakeCredentials(std::string& url) {
  const size_t scheme = url.find("://");
  const size_t start = scheme != std::string::npos && scheme < url.find_first_of("/?#") ? scheme + 3 : 0;
  const std::string authority = url.substr(start, url.find_first_of("/?#", start) - start);
  const size_t host = authority.rfind('@');
  const size_t colon = authority.find(':');
  if (host == std::string::npos || colon > host || url.starts_with("data:")) return std::nullopt;
  v1::HttpCredentials credentials;
  credentials.set_user(ValidUtf8(PercentDecoded(authority.substr(0, colon))));
  credentials.set_password(ValidUtf8(PercentDecoded(authority.substr(colon + 1, host - colon - 1))));
  url.erase(start, host + 1);
  return credentials;
}

SiteAccess::SiteAccess(const std::vector<std::string>& browser_flags) {
  std::vector<std::string> proxies;
  for (const std::string& flag : browser_flags) {
    if (absl::string_view proxy = flag; absl::ConsumePrefix(&proxy, "--proxy-server=")) proxies.emplace_back(proxy);
  }
  for (const char* name : {"all_proxy", "ALL_PROXY", "https_proxy", "HTTPS_PROXY", "http_proxy", "HTTP_PROXY"}) {
    if (const char* proxy = std::getenv(name)) proxies.emplace_back(proxy);
  }
  for (std::string& proxy : proxies) {
    if (const auto login = TakeCredentials(proxy))
      proxy_logins_by_host_.emplace(HostOf(CompleteUrl(proxy, "")), *login);
  }
}

void SiteAccess::BeginLaunch(absl::string_view url, const v1::Settings& settings) {
  logins_by_origin_.clear();
  headers_ = settings.extra_headers();
  credentials_ = settings.has_credentials() ? std::optional(settings.credentials()) : std::nullopt;
  const std::string site = PlainOrigin(url);
  // A site may move its visitors to HTTPS.
  trusted_origins_ = {site, site.starts_with("http:") ? absl::StrCat("https", site.substr(4)) : site};
  for (const std::string& origin : settings.trusted_origins()) trusted_origins_.push_back(PlainOrigin(origin));
}

void SiteAccess::AddLogin(absl::string_view url, v1::HttpCredentials credentials) {
  logins_by_origin_[PlainOrigin(url)] = std::move(credentials);
}

const Headers& SiteAccess::HeadersFor(absl::string_view url) const {
  static const Headers kNone;
  return !headers_.empty() && Trusts(url) ? headers_ : kNone;
}

const v1::HttpCredentials* SiteAccess::CredentialsFor(absl::string_view origin, bool is_proxy) const {
  const auto& logins = is_proxy ? proxy_logins_by_host_ : logins_by_origin_;
  if (const auto found = logins.find(is_proxy ? HostOf(origin) : PlainOrigin(origin)); found != logins.end()) {
    return &found->second;
  }
  return !is_proxy && credentials_ && Trusts(origin) ? &*credentials_ : nullptr;
}

bool SiteAccess::Trusts(absl::string_view url) const {
  const std::string origin = PlainOrigin(url);
  return !origin.empty() &&
         std::ranges::any_of(trusted_origins_, [&](const std::string& glob) { return MatchesGlob(origin, glob); });
}

}  // namespace retake
