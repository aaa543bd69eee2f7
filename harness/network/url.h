#pragma once

// Parts of URLs in the form in which the browser writes them, which is looser than RFC 3986 allows.
// So only the scheme and the host are parsed, and the rest may hold anything.

#include <string>
#include <vector>

#include <absl/strings/string_view.h>

namespace retake {

// Such as "https". Empty if there is none.
std::string SchemeOf(absl::string_view url);

// Such as "https://example.com:8443". Empty for a URL with no host part.
absl::string_view OriginOf(absl::string_view url);

// In lower case, without the brackets of an IPv6 address. Empty if there is none, or if it or its port is malformed.
std::string HostOf(absl::string_view url);

absl::string_view WithoutQuery(absl::string_view url);

// The query, without the parameters that are only there to defeat a cache: a time, or a random number.
std::string MeaningfulQuery(absl::string_view url);

// The URL on the origin `to` if it is on `from`, and otherwise as it is. A WebSocket's URL moves too.
std::string MoveOrigin(absl::string_view url, absl::string_view from, absl::string_view to);

// Any text, with "*" for each port of a loopback address in it, percent-encoded or not.
std::string WithoutLoopbackPorts(const std::string& text);

// Whether a glob matches the whole URL, or the URL from its path on, with or without its query.
bool MatchesAnyUrl(absl::string_view url, const std::vector<std::string>& globs);

// The URL that a person means: "example.com" gets http://, and "/cart" gets the origin of `current`.
std::string CompleteUrl(absl::string_view typed, absl::string_view current);

}  // namespace retake
