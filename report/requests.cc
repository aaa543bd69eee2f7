#include "report/requests.h"

#include <vector>

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include "recorder/request_detail.h"
#include "report/page.h"

namespace retake {
namespace {

constexpr size_t kMaxServedBody = size_t{256} << 10;
constexpr size_t kMaxEmbeddedBody = size_t{16} << 10;
constexpr size_t kMaxEmbeddedSize = size_t{4} << 20;

std::string MessageJson(const google::protobuf::RepeatedPtrField<v1::HttpHeader>& headers,
                        const RequestDetail::Body& body) {
  std::vector<std::string> lines;
  for (const v1::HttpHeader& header : headers) lines.push_back(absl::StrCat(header.name(), ": ", header.value()));
  return absl::StrCat("{\"headers\":", JsonString(absl::StrJoin(lines, "\n")), ",\"body\":", JsonString(body.text),
                      ",\"note\":", JsonString(body.note), "}");
}

std::string DetailJson(const RequestDetail& detail) {
  return absl::StrCat("{\"sent\":", MessageJson(detail.exchange.request_headers(), detail.sent),
                      ",\"received\":", MessageJson(detail.exchange.response_headers(), detail.received), "}");
}

// Whether a request is one that a person who debugs a run would open, and not one for the site's own files.
bool IsTelling(const v1::Exchange& exchange) {
  const std::string& type = exchange.resource_type();
  return exchange.status() >= 400 || exchange.method() != "GET" || type == "Document" || type == "Fetch" ||
         type == "XHR" || type == "EventSource";
}

}  // namespace

absl::StatusOr<std::string> RequestForCard(const std::filesystem::path& transcript, uint32_t number) {
  ASSIGN_OR_RETURN(const auto recording, Recording::Open(transcript));
  ASSIGN_OR_RETURN(const TokenReplacer tokens, TokenReplacer::For(*recording));
  ASSIGN_OR_RETURN(const RequestDetail detail, DetailOfRequest(*recording, tokens, number, kMaxServedBody));
  return DetailJson(detail);
}

absl::StatusOr<std::string> RequestsForCard(const std::filesystem::path& transcript) {
  ASSIGN_OR_RETURN(const auto recording, Recording::Open(transcript));
  ASSIGN_OR_RETURN(const TokenReplacer tokens, TokenReplacer::For(*recording));
  std::vector<std::string> members;
  size_t size = 0;
  for (const bool telling : {true, false}) {
    for (const v1::Exchange& exchange : recording->exchanges()) {
      if (IsTelling(exchange) != telling || size > kMaxEmbeddedSize) continue;
      const RequestDetail detail = DetailOfRequest(*recording, tokens, exchange, telling ? kMaxEmbeddedBody : 0);
      size += members.emplace_back(absl::StrCat("\"", exchange.number(), "\":", DetailJson(detail))).size();
    }
  }
  return absl::StrCat("{", absl::StrJoin(members, ","), "}");
}

}  // namespace retake
