#include "harness/network/sources.h"

#include <algorithm>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>

#include "base/percent.h"
#include "base/text.h"
#include "harness/network/url.h"

namespace retake {

Sources::Sources(NetworkOptions options, const std::vector<std::string>& browser_flags, const Secrets& secrets)
    : options_(std::move(options)), secrets_(secrets), access_(browser_flags), recorder_(secrets) {
  if (options_.tape) player_ = std::make_unique<TapePlayer>(options_, secrets);
}

Sources::Route Sources::RouteOf(absl::string_view url) const {
  const bool taped = player_ && !gone_live_ && !MatchesAnyUrl(url, options_.live_globs) &&
                     (options_.taped_globs.empty() || MatchesAnyUrl(url, options_.taped_globs));
  if (taped) return kTape;
  if (!options_.served_folder.empty() && OriginOf(url) == kServedOrigin) return kFolder;
  return Allows(url) ? kLive : kBlocked;
}

bool Sources::MayCarryStandIn(const Message& request) const {
  const v1::Exchange& exchange = request.exchange;
  const auto carries = [&](const std::string& stand_in) {
    // The browser adds its cookies whatever it is told.
    const auto in_header = [&](const v1::HttpHeader& header) {
      return !absl::EqualsIgnoreCase(header.name(), "cookie") && !absl::EqualsIgnoreCase(header.name(), "referer") &&
             absl::StrContains(header.value(), stand_in);
    };
    return stand_in.size() > 3 &&
           (absl::StrContains(PercentDecoded(exchange.url().substr(OriginOf(exchange.url()).size())), stand_in) ||
            absl::StrContains(request.request_body, stand_in) ||
            std::ranges::any_of(exchange.request_headers(), in_header));
  };
  const std::vector<std::string>& entered = secrets_.entered_stand_ins();
  if (!entered.empty() && (IsWrite(exchange) || std::ranges::any_of(entered, carries))) return true;
  return options_.tape && std::ranges::any_of(options_.tape->header().token_stand_ins(), carries);
}

std::vector<std::string> Sources::TakeUnsentWrites(uint32_t last_step) {
  if (!player_) return {};
  return player_->TakeUnsentWrites(last_step, [&](absl::string_view url) { return RouteOf(url) == kTape; });
}

absl::Status Sources::CheckUrl(absl::string_view url) const {
  const std::string scheme = SchemeOf(url);
  if (scheme == "data" || url == "about:blank") return absl::OkStatus();
  const bool is_web = scheme == "http" || scheme == "https";
  // A file: URL on the tape reads no file.
  if (is_web || scheme == "file" ? RouteOf(url) != kBlocked : options_.allow_local_schemes) return absl::OkStatus();
  return absl::PermissionDeniedError(
      is_web ? absl::StrCat("the host ", HostOf(url).empty() ? "of this URL" : Shorten(HostOf(url), 200),
                            " is not among the allowed hosts")
             : absl::StrCat(Shorten(scheme, 40), ": URLs are not allowed here; use http or https"));
}

bool Sources::offline() const {
  return player_ && options_.taped_globs.empty() && options_.live_globs.empty() && !options_.may_go_live;
}

std::optional<std::vector<std::string>> Sources::SocketHosts() const {
  if (offline()) return std::vector<std::string>();
  return options_.allowed_hosts.empty() ? std::nullopt : std::optional(options_.allowed_hosts);
}

bool Sources::Allows(absl::string_view url) const {
  if (SchemeOf(url) == "file") return options_.allow_local_schemes;
  const auto matches = [host = HostOf(url)](const std::string& glob) {
    return !host.empty() && MatchesGlob(host, absl::AsciiStrToLower(glob));
  };
  return options_.allowed_hosts.empty() || std::ranges::any_of(options_.allowed_hosts, matches);
}

}  // namespace retake
