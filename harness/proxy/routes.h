#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include <absl/strings/string_view.h>

namespace retake {

// The way to each server that Chromium would take, by its flags and the proxy variables.
class Routes {
 public:
  explicit Routes(const std::vector<std::string>& browser_flags);

  // Whether a browser's flags ask for a way to servers that only Chromium's own connections can take.
  static bool NeedChromium(const std::vector<std::string>& browser_flags);

  // The URL of the proxy for a server, or empty. An IPv6 `host` has its brackets.
  std::string ProxyFor(absl::string_view scheme, absl::string_view host, absl::string_view port) const;

  // What --host-resolver-rules makes of a server: "host" or "host:port". Empty if it is not to be found.
  std::optional<std::string> Mapped(absl::string_view host, absl::string_view port) const;

  // Whether anyone may reach an address: it is not a loopback, private or link-local one.
  bool IsPublic(const std::string& address, int port) const;

  bool ignores_certificate_errors() const { return flags_.contains("ignore-certificate-errors"); }

 private:
  std::string Flag(const std::string& name) const;

  // By name, without the dashes.
  std::map<std::string, std::string> flags_;
  // By scheme. The empty one stands for any.
  std::map<std::string, std::string> proxies_;
  std::vector<std::string> bypassed_;
};

}  // namespace retake
