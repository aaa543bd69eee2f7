#pragma once

#include <curl/curl.h>

#include <memory>
#include <optional>
#include <string>

#include "harness/proxy/permit.h"
#include "harness/proxy/routes.h"

namespace retake {

// One request's way to its server: a libcurl handle with the route, the certificate checks and the guard of the
// local network set up.
class Upstream {
 public:
  // `multi` and `routes` must outlive it.
  Upstream(CURLM* multi, const Routes& routes, const std::string& origin, const std::string& path,
           const Permit& permit);
  Upstream(const Upstream&) = delete;
  Upstream& operator=(const Upstream&) = delete;
  ~Upstream();

  // Makes `handle` send exactly these headers.
  void SetHeaders(const Headers& headers);
  void Start();

  // Notes in its Upstream the result of each handle of `multi` that has finished.
  static void CollectResults(CURLM* multi);

  // Whether the request may go to the address that it has reached.
  bool Admits(const char* address, int port);

  // Gives `head` the browser's names for a failure.
  void NameFailure(v1::Exchange& head) const;

  CURL* handle() const { return handle_; }
  // Empty until it has finished.
  const std::optional<CURLcode>& result() const { return result_; }
  bool has_public_address() const { return public_; }

 private:
  using List = std::unique_ptr<curl_slist, void (*)(curl_slist*)>;

  CURLM* multi_;
  const Routes& routes_;
  CURL* handle_ = curl_easy_init();
  List headers_{nullptr, curl_slist_free_all};
  List mapping_{nullptr, curl_slist_free_all};
  std::string host_;
  bool public_only_;
  bool through_proxy_ = false;
  bool public_ = true;
  std::optional<CURLcode> result_;
};

}  // namespace retake
