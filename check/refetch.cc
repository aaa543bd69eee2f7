#include "check/refetch.h"

#include <curl/curl.h>

#include <list>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "base/cancel.h"
#include "harness/network/url.h"
#include "harness/proxy/routes.h"
#include "harness/proxy/upstream.h"
#include "recorder/format.h"

namespace retake {
namespace {

// As many as a browser opens to a host.
constexpr size_t kRequestsAtOnce = 6;

// One request, which takes the way to its server that a session's would.
class Transfer {
 public:
  Transfer(CURLM* multi, const Routes& routes, size_t place, Message message, const RefetchOptions& options)
      : place_(place),
        message_(std::move(message)),
        upstream_(multi, routes, std::string(OriginOf(message_.exchange.url())),
                  message_.exchange.url().substr(OriginOf(message_.exchange.url()).size()),
                  {.live = true, .ignore_certificate_errors = options.ignore_certificate_errors}) {
    const v1::Exchange& exchange = message_.exchange;
    Headers headers = exchange.request_headers();
    AddHeader(headers, "Accept-Encoding", "gzip, deflate, br");
    upstream_.SetHeaders(headers);
    CURL* handle = upstream_.handle();
    curl_easy_setopt(handle, CURLOPT_PROTOCOLS_STR, "http,https");
    curl_easy_setopt(handle, CURLOPT_CUSTOMREQUEST, exchange.method().c_str());
    curl_easy_setopt(handle, CURLOPT_NOBODY, exchange.method() == "HEAD" ? 1L : 0L);
    curl_easy_setopt(handle, CURLOPT_ACCEPT_ENCODING, "");
    curl_easy_setopt(handle, CURLOPT_TIMEOUT_MS, absl::ToInt64Milliseconds(options.timeout));
    curl_easy_setopt(handle, CURLOPT_WRITEFUNCTION, &Transfer::Append);
    curl_easy_setopt(handle, CURLOPT_WRITEDATA, &message_.response_body);
    upstream_.Start();
  }

  size_t place() const { return place_; }
  const std::optional<CURLcode>& result() const { return upstream_.result(); }

  // Once it has a result.
  const Message& Answered() {
    long status = 0;
    curl_easy_getinfo(upstream_.handle(), CURLINFO_RESPONSE_CODE, &status);
    message_.exchange.set_status(status);
    for (curl_header* header = nullptr;
         (header = curl_easy_nextheader(upstream_.handle(), CURLH_HEADER, -1, header)) != nullptr;) {
      AddHeader(*message_.exchange.mutable_response_headers(), header->name, header->value);
    }
    return message_;
  }

 private:
  static size_t Append(const char* bytes, size_t /*one*/, size_t count, void* body) {
    std::string& text = *static_cast<std::string*>(body);
    return text.append(bytes, count).size() > kMaxBlobSize ? 0 : count;
  }

  const size_t place_;
  Message message_;
  Upstream upstream_;
};

}  // namespace

bool Refetch(std::vector<Message> messages, const RefetchOptions& options,
             const std::function<bool(size_t place, const Message& answered)>& accept) {
  if (messages.empty()) return true;
  static const bool ready = curl_global_init(CURL_GLOBAL_DEFAULT) == CURLE_OK;
  if (!ready) return false;
  const std::unique_ptr<CURLM, decltype(&curl_multi_cleanup)> multi(curl_multi_init(), curl_multi_cleanup);
  const Routes routes(options.browser_flags);
  std::list<Transfer> running;
  for (size_t next = 0; next < messages.size() || !running.empty();) {
    for (; next < messages.size() && running.size() < kRequestsAtOnce; ++next) {
      running.emplace_back(multi.get(), routes, next, std::move(messages[next]), options);
    }
    int count = 0;
    const int patience = static_cast<int>(absl::ToInt64Milliseconds(kCancelCheckInterval));
    if (options.stop.stop_requested() || curl_multi_poll(multi.get(), nullptr, 0, patience, nullptr) != CURLM_OK ||
        curl_multi_perform(multi.get(), &count) != CURLM_OK) {
      return false;
    }
    Upstream::CollectResults(multi.get());
    for (Transfer& transfer : running) {
      if (transfer.result() && (*transfer.result() != CURLE_OK || !accept(transfer.place(), transfer.Answered()))) {
        return false;
      }
    }
    running.remove_if([](const Transfer& transfer) { return transfer.result().has_value(); });
  }
  return true;
}

}  // namespace retake
