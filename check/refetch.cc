#include "check/refetch.h"

#include <curl/curl.h>

#include <map>
#include <memory>
#include <string>
#include <utility>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>

#include "base/cancel.h"
#include "harness/network/url.h"
#include "recorder/format.h"

namespace retake {
namespace {

// As many as a browser opens to a host.
constexpr size_t kRequestsAtOnce = 6;

// One request, which is a part of `multi` for as long as it lives.
class Transfer {
 public:
  Transfer(CURLM* multi, size_t place, Message message, const RefetchOptions& options)
      : multi_(multi), place_(place), message_(std::move(message)) {
    const v1::Exchange& exchange = message_.exchange;
    for (const v1::HttpHeader& header : exchange.request_headers()) {
      const std::string line = absl::StrCat(header.name(), header.value().empty() ? ";" : ": ", header.value());
      headers_ = curl_slist_append(headers_, line.c_str());
    }
    curl_easy_setopt(easy_, CURLOPT_URL, exchange.url().c_str());
    curl_easy_setopt(easy_, CURLOPT_PROTOCOLS_STR, "http,https");
    curl_easy_setopt(easy_, CURLOPT_CUSTOMREQUEST, exchange.method().c_str());
    curl_easy_setopt(easy_, CURLOPT_NOBODY, exchange.method() == "HEAD" ? 1L : 0L);
    curl_easy_setopt(easy_, CURLOPT_HTTPHEADER, headers_);
    curl_easy_setopt(easy_, CURLOPT_ACCEPT_ENCODING, "");
    curl_easy_setopt(easy_, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(easy_, CURLOPT_TIMEOUT_MS, absl::ToInt64Milliseconds(options.timeout));
    curl_easy_setopt(easy_, CURLOPT_SSL_VERIFYPEER, options.ignore_certificate_errors ? 0L : 1L);
    curl_easy_setopt(easy_, CURLOPT_SSL_VERIFYHOST, options.ignore_certificate_errors ? 0L : 2L);
    curl_easy_setopt(easy_, CURLOPT_WRITEFUNCTION, &Transfer::Append);
    curl_easy_setopt(easy_, CURLOPT_WRITEDATA, &message_.response_body);
    // A browser takes no proxy to the machine itself.
    const std::string host = HostOf(exchange.url());
    if (absl::EndsWith("." + host, ".localhost") || host.starts_with("127.") || host == "::1") {
      curl_easy_setopt(easy_, CURLOPT_NOPROXY, "*");
    }
    curl_multi_add_handle(multi_, easy_);
  }

  Transfer(const Transfer&) = delete;
  Transfer& operator=(const Transfer&) = delete;

  ~Transfer() {
    curl_multi_remove_handle(multi_, easy_);
    curl_easy_cleanup(easy_);
    curl_slist_free_all(headers_);
  }

  CURL* easy() const { return easy_; }
  size_t place() const { return place_; }

  // Once it is done.
  const Message& Answered() {
    long status = 0;
    curl_easy_getinfo(easy_, CURLINFO_RESPONSE_CODE, &status);
    message_.exchange.set_status(status);
    for (curl_header* header = nullptr; (header = curl_easy_nextheader(easy_, CURLH_HEADER, -1, header)) != nullptr;) {
      AddHeader(*message_.exchange.mutable_response_headers(), header->name, header->value);
    }
    return message_;
  }

 private:
  static size_t Append(const char* bytes, size_t /*one*/, size_t count, void* body) {
    std::string& text = *static_cast<std::string*>(body);
    return text.append(bytes, count).size() > kMaxBlobSize ? 0 : count;
  }

  CURLM* const multi_;
  const size_t place_;
  Message message_;
  CURL* const easy_ = curl_easy_init();
  curl_slist* headers_ = nullptr;
};

}  // namespace

bool Refetch(std::vector<Message> messages, const RefetchOptions& options,
             const std::function<bool(size_t place, const Message& answered)>& accept) {
  if (messages.empty()) return true;
  static const bool ready = curl_global_init(CURL_GLOBAL_DEFAULT) == CURLE_OK;
  if (!ready) return false;
  const std::unique_ptr<CURLM, decltype(&curl_multi_cleanup)> multi(curl_multi_init(), curl_multi_cleanup);
  std::map<CURL*, std::unique_ptr<Transfer>> running;
  for (size_t next = 0; next < messages.size() || !running.empty();) {
    for (; next < messages.size() && running.size() < kRequestsAtOnce; ++next) {
      auto transfer = std::make_unique<Transfer>(multi.get(), next, std::move(messages[next]), options);
      CURL* easy = transfer->easy();
      running[easy] = std::move(transfer);
    }
    int count = 0;
    const int patience = static_cast<int>(absl::ToInt64Milliseconds(kCancelCheckInterval));
    if (options.stop.stop_requested() || curl_multi_poll(multi.get(), nullptr, 0, patience, nullptr) != CURLM_OK ||
        curl_multi_perform(multi.get(), &count) != CURLM_OK) {
      return false;
    }
    while (const CURLMsg* done = curl_multi_info_read(multi.get(), &count)) {
      const auto entry = running.find(done->easy_handle);
      if (done->data.result != CURLE_OK || !accept(entry->second->place(), entry->second->Answered())) return false;
      running.erase(entry);
    }
  }
  return true;
}

}  // namespace retake
