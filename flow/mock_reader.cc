#include "flow/mock_reader.h"

#include <algorithm>

#include <absl/strings/escaping.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>

#include "flow/keys.h"
#include "flow/values.h"
#include "harness/actions/mock_checks.h"
#include "harness/network/http.h"

namespace retake::yaml {
namespace {

// Returns the body's media type, or nothing if the entry implies none.
absl::StatusOr<std::string> ReadMockBody(const Node& entry, FieldReader& fields, std::string& body) {
  if (entry.Is("json")) {
    ASSIGN_OR_RETURN(body, ReadJson(entry));
    return "application/json";
  }
  if (entry.Is("file")) {
    ASSIGN_OR_RETURN(body, fields.Load(entry));
    const absl::string_view type = MediaTypeOf(ReadPath(entry)->filename().string());
    return absl::StrCat(type, absl::StartsWith(type, "text/") ? "; charset=utf-8" : "");
  }
  if (entry.is_map() || entry.is_list()) return entry.Expected("text (for JSON, the key is json)");
  ASSIGN_OR_RETURN(body, ReadText(entry));
  if (entry.Is("base64") && !absl::Base64Unescape(entry.text, &body)) return entry.Expected("base64");
  return entry.Is("text") ? "text/plain; charset=utf-8" : "";
}

}  // namespace

absl::Status ReadMock(const Node& node, FieldReader& fields, v1::Mock& mock) {
  if (!node.is_map()) return node.Expected("a mock such as {request: \"GET /api/orders\", status: 503}");
  std::vector<std::string> keys = KeysOf(*v1::Mock::descriptor());
  AddNames(kMockBodyKeys, keys);
  std::string type;
  for (const Node& entry : node.children) {
    if (entry.Is("body") || std::ranges::any_of(kMockBodyKeys, [&](const Key& key) { return entry.Is(key.name); })) {
      if (mock.has_body()) return entry.Error(absl::StrCat(entry.key, ": a mock has one body, and this is a second"));
      ASSIGN_OR_RETURN(type, ReadMockBody(entry, fields, *mock.mutable_body()));
      continue;
    }
    const Field* field = FindField(*v1::Mock::descriptor(), entry);
    if (field == nullptr) return entry.Unknown("key", entry.key, keys);
    RETURN_IF_ERROR(fields.Read(entry, *field, mock));
    // To the protocol, zero means that it is not set.
    if (entry.Is("times") && mock.times() == 0) return entry.Expected("a number from 1");
    if (entry.Is("status") && mock.status() == 0) return entry.Expected("a status from 200 to 599, or fail: true");
  }
  if (!type.empty() && HeaderValue(mock.headers(), "content-type").empty())
    AddHeader(*mock.mutable_headers(), "Content-Type", type);
  fields.mock_places[mock.request()] = node.Place();
  return WithContext(CheckMock(mock), node.Place());
}

}  // namespace retake::yaml
