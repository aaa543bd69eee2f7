#include "harness/network/sources.h"

#include <algorithm>

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>

#include "base/text.h"
#include "harness/network/url.h"

namespace retake {

Sources::Sources(NetworkOptions options, const Secrets& secrets) : options_(std::move(options)), recorder_(secrets) {
  if (options_.tape) player_ = std::make_unique<TapePlayer>(options_);
}

Sources::Route Sources::RouteOf(absl::string_view url) const {
  const bool taped = player_ && !gone_live_ && !MatchesAnyUrl(url, options_.live_globs) &&
                     (options_.taped_globs.empty() || MatchesAnyUrl(url, options_.taped_globs));
  if (taped) return kTape;
  if (!options_.served_folder.empty() && OriginOf(url) == kServedOrigin) return kFolder;
  return Allows(url) ? kLive : kBlocked;
}

absl::Status Sources::CheckUrl(absl::string_view url) const {
  const std::string scheme = SchemeOf(url);
  if (scheme == "data" || url == "about:blank") return absl::OkStatus();
  const bool is_web = scheme == "http" || scheme == "https";
  // A file: URL on the tape reads no file.
  if (is_web || scheme == "file" ? RouteOf(url) != kBlocked : options_.allow_local_schemes) return absl::OkStatus();
  return absl::PermissionDeniedError(
      is_web ? absl::StrCat("the host ", Shorten(HostOf(url), 200), " is not among the allowed hosts")
             : absl::StrCat(Shorten(scheme, 40), ": URLs are not allowed here; use http or https"));
}

bool Sources::offline() const {
  return player_ && options_.taped_globs.empty() && options_.live_globs.empty() && !options_.may_go_live;
}

bool Sources::Allows(absl::string_view url) const {
  if (SchemeOf(url) == "file") return options_.allow_local_schemes;
  const auto matches = [host = HostOf(url)](const std::string& glob) {
    return MatchesGlob(host, absl::AsciiStrToLower(glob));
  };
  return options_.allowed_hosts.empty() || std::ranges::any_of(options_.allowed_hosts, matches);
}

}  // namespace retake
