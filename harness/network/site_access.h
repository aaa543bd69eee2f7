#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "harness/network/http.h"
#include "retake/v1/settings.pb.h"

namespace retake {

// Takes "user:password@" out of a URL, and returns the two. Nothing, and no change, if the URL has no password.
std::optional<v1::HttpCredentials> TakeCredentials(std::string& url);

// Decides which origins get a launch's extra headers and its passwords.
class SiteAccess {
 public:
  // Finds the proxies' passwords in the browser's flags and in the proxy variables.
  explicit SiteAccess(const std::vector<std::string>& browser_flags);

  // The site is the origin of `url`.
  void BeginLaunch(absl::string_view url, const v1::Settings& settings);
  // For the rest of the launch, the origin of `url` gets these.
  void AddLogin(absl::string_view url, v1::HttpCredentials credentials);

  // The extra headers of a request.
  const Headers& HeadersFor(absl::string_view url) const;
  // What a server or a proxy at `origin` is told when it asks. Null if it is told nothing.
  const v1::HttpCredentials* CredentialsFor(absl::string_view origin, bool is_proxy) const;

 private:
  bool Trusts(absl::string_view url) const;

  std::map<std::string, v1::HttpCredentials> proxy_logins_by_host_;
  std::map<std::string, v1::HttpCredentials> logins_by_origin_;
  // Globs.
  std::vector<std::string> trusted_origins_;
  Headers headers_;
  std::optional<v1::HttpCredentials> credentials_;
};

}  // namespace retake
