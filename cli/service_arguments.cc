#include "cli/service_arguments.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>

namespace retake::cli {

std::vector<Argument> ServiceArguments::After(std::vector<Argument> arguments) {
  arguments.insert(
      arguments.end(),
      {{"--allow-local-schemes", &allow_local_schemes_, "Let clients open file: and the browser's own schemes"},
       {"--allow-host", &allowed_hosts_, "Contact only the hosts given, such as example.com or *.example.com", "HOST"},
       {"--idle-timeout", &idle_seconds_, "Close a session that has been idle for this long (default: 600)",
        "SECONDS"}});
  return browser_.After(std::move(arguments));
}

absl::StatusOr<RegistryOptions> ServiceArguments::Options(const std::filesystem::path& folder) const {
  if (!(idle_seconds_ > 0)) return absl::InvalidArgumentError("--idle-timeout must be more than 0 seconds");
  RegistryOptions options{
      .session = browser_.Options(), .folder = folder, .idle_timeout = absl::Seconds(idle_seconds_)};
  options.session.network.allow_local_schemes = allow_local_schemes_;
  for (const std::string& list : allowed_hosts_) {
    for (const absl::string_view item : absl::StrSplit(list, ',')) {
      const std::string host = absl::AsciiStrToLower(absl::StripAsciiWhitespace(item));
      const bool ipv6 = host.starts_with('[') && host.ends_with(']');
      if (host.empty() || host.find_first_of(ipv6 ? "/ " : "/ :") != std::string::npos) {
        return absl::InvalidArgumentError(
            absl::StrCat("--allow-host takes a host with no scheme, port or path, not \"", item, "\""));
      }
      options.session.network.allowed_hosts.push_back(host);
    }
  }
  return options;
}

}  // namespace retake::cli
