#pragma once

// The revisions of MCP that this server implements, and what differs between them.
//
// Those up to 2025-11-25 begin with `initialize`. From 2026-07-28 on, each request names its revision in `_meta`.

#include <optional>

#include "base/json.h"

namespace retake::mcp {

// JSON-RPC's error codes.
inline constexpr int kParseError = -32700;
inline constexpr int kInvalidRequest = -32600;
inline constexpr int kMethodNotFound = -32601;
inline constexpr int kInvalidParams = -32602;

// The only revision that lets a client send several messages in one array.
inline constexpr absl::string_view kRevisionWithBatches = "2025-03-26";

// The result of `initialize`, with the revision that was asked for if that has a handshake, or else the newest such.
JsonObject Greeting(absl::string_view asked);

// The result of `server/discover`.
JsonObject Discovery();

// Whether a request with these params is of a revision without a handshake.
bool IsStateless(const Json& params);

// The error for a request whose `_meta` names an unknown revision, or lacks what its revision needs.
std::optional<JsonObject> RevisionError(absl::string_view method, const Json& params);

// A result with the members that a stateless revision adds to every one, and to one that `may_be_cached`.
JsonObject StatelessResult(JsonObject result, bool may_be_cached);

}  // namespace retake::mcp
