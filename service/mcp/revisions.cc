#include "service/mcp/revisions.h"

#include <algorithm>
#include <array>
#include <string>

#include <absl/strings/str_cat.h>

#include "base/text.h"

namespace retake::mcp {
namespace {

constexpr absl::string_view kStatelessRevision = "2026-07-28";
// The newest first.
constexpr std::array<absl::string_view, 4> kHandshakeRevisions = {"2025-11-25", "2025-06-18", kRevisionWithBatches,
                                                                  "2024-11-05"};
constexpr char kRevisionKey[] = "io.modelcontextprotocol/protocolVersion";
constexpr char kCapabilitiesKey[] = "io.modelcontextprotocol/clientCapabilities";
constexpr int kUnsupportedRevision = -32022;
// What may be cached stays the same for as long as the server runs.
constexpr int kCacheMs = 3'600'000;

bool HasHandshake(absl::string_view revision) { return std::ranges::count(kHandshakeRevisions, revision) > 0; }

JsonArray AllRevisions() {
  JsonArray revisions(1, boost::json::string(std::string(kStatelessRevision)));
  for (const absl::string_view revision : kHandshakeRevisions) revisions.emplace_back(std::string(revision));
  return revisions;
}

JsonObject ServerInfo() { return {{"name", "retake"}, {"version", RETAKE_VERSION}}; }

JsonObject Capabilities() { return {{"tools", JsonObject()}}; }

}  // namespace

JsonObject Greeting(absl::string_view asked) {
  return {{"protocolVersion", std::string(HasHandshake(asked) ? asked : kHandshakeRevisions.front())},
          {"capabilities", Capabilities()},
          {"serverInfo", ServerInfo()}};
}

JsonObject Discovery() { return {{"supportedVersions", AllRevisions()}, {"capabilities", Capabilities()}}; }

bool IsStateless(const Json& params) { return params["_meta"][kRevisionKey].view() == kStatelessRevision; }

std::optional<JsonObject> RevisionError(absl::string_view method, const Json& params) {
  const Json revision = params["_meta"][kRevisionKey];
  const Json capabilities = params["_meta"][kCapabilitiesKey];
  const auto lacks = [](const char* key) {
    return JsonObject{{"code", kInvalidParams}, {"message", absl::StrCat("the request's _meta needs ", key)}};
  };
  if (!revision.is_string()) {
    if (revision.exists() || capabilities.exists() || method == "server/discover") return lacks(kRevisionKey);
    return std::nullopt;
  }
  if (HasHandshake(revision.view())) return std::nullopt;
  if (!IsStateless(params)) {
    return JsonObject{
        {"code", kUnsupportedRevision},
        {"message", "Unsupported protocol version"},
        {"data", JsonObject{{"supported", AllRevisions()}, {"requested", Shorten(revision.view(), 100)}}}};
  }
  if (!capabilities.exists() || !capabilities.value().is_object()) return lacks(kCapabilitiesKey);
  return std::nullopt;
}

JsonObject StatelessResult(JsonObject result, bool may_be_cached) {
  result["resultType"] = "complete";
  result["_meta"] = JsonObject{{"io.modelcontextprotocol/serverInfo", ServerInfo()}};
  if (may_be_cached) {
    result["ttlMs"] = kCacheMs;
    result["cacheScope"] = "private";
  }
  return result;
}

}  // namespace retake::mcp
