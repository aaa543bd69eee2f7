#include "cli/service_arguments.h"

#include <algorithm>
#include <map>

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>

namespace retake::cli {
namespace {

absl::StatusOr<uint64_t> ParseFolderSize(const std::string& text) {
  static const std::map<std::string, double> kUnits = {
      {"", 1},         {"b", 1},   {"k", 1e3},  {"kb", 1e3},     {"kib", 0x1p10}, {"m", 1e6},   {"mb", 1e6},
      {"mib", 0x1p20}, {"g", 1e9}, {"gb", 1e9}, {"gib", 0x1p30}, {"t", 1e12},     {"tb", 1e12}, {"tib", 0x1p40}};
  const size_t end = std::min(text.find_first_not_of("0123456789. "), text.size());
  const auto unit = kUnits.find(absl::AsciiStrToLower(text.substr(end)));
  double number = 0;
  if (unit == kUnits.end() || !absl::SimpleAtod(text.substr(0, end), &number) || number * unit->second < 1 ||
      number * unit->second > 1e18) {
    return absl::InvalidArgumentError(
        absl::StrCat("--max-dir-size takes a size such as 500MB or 2GiB, not \"", text, "\""));
  }
  return static_cast<uint64_t>(number * unit->second);
}

}  // namespace

std::vector<Argument> ServiceArguments::After(std::vector<Argument> arguments) {
  arguments.insert(
      arguments.end(),
      {{"--allow-local-schemes", &allow_local_schemes_, "Let clients open file: and the browser's own schemes"},
       hosts_.argument(),
       {"--max-dir-size", &max_folder_size_, "Delete the oldest transcripts past this size, such as 2GB", "SIZE"},
       {"--idle-timeout", &idle_seconds_, "Close a session that has been idle for this long (default: 600)",
        "SECONDS"}});
  return browser_.After(std::move(arguments));
}

absl::StatusOr<RegistryOptions> ServiceArguments::Options(const std::filesystem::path& folder) const {
  if (!(idle_seconds_ > 0)) return absl::InvalidArgumentError("--idle-timeout must be more than 0 seconds");
  RegistryOptions options{
      .session = browser_.Options(), .folder = folder, .idle_timeout = absl::Seconds(idle_seconds_)};
  options.session.network.allow_local_schemes = allow_local_schemes_;
  ASSIGN_OR_RETURN(options.session.network.allowed_hosts, hosts_.Globs());
  if (!max_folder_size_.empty()) {
    ASSIGN_OR_RETURN(options.max_folder_bytes, ParseFolderSize(max_folder_size_));
  }
  return options;
}

}  // namespace retake::cli
