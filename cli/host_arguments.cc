#include "cli/host_arguments.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>

namespace retake::cli {

absl::StatusOr<std::vector<std::string>> HostArguments::Globs() const {
  std::vector<std::string> globs;
  for (const std::string& list : lists_) {
    for (const absl::string_view item : absl::StrSplit(list, ',')) {
      const std::string host = absl::AsciiStrToLower(absl::StripAsciiWhitespace(item));
      const bool ipv6 = host.starts_with('[') && host.ends_with(']');
      if (host.empty() || host.find_first_of(ipv6 ? "/ " : "/ :") != std::string::npos) {
        return absl::InvalidArgumentError(
            absl::StrCat("--allow-host takes a host with no scheme, port or path, not \"", item, "\""));
      }
      globs.push_back(ipv6 ? host.substr(1, host.size() - 2) : host);
    }
  }
  return globs;
}

}  // namespace retake::cli
