#include "harness/proxy/upstream.h"

#include <sys/socket.h>

#include <cerrno>
#include <cstdlib>
#include <filesystem>

#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/strip.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>

namespace retake {
namespace {

// The program may run on another distribution than the one whose libcurl it has.
const char* CertificateBundle() {
  if (const char* named = std::getenv("SSL_CERT_FILE"); named != nullptr && *named != '\0') return named;
  for (const char* path : {"/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt",
                           "/etc/ssl/ca-bundle.pem", "/etc/ssl/cert.pem"}) {
    if (std::error_code ignored; std::filesystem::exists(path, ignored)) return path;
  }
  return nullptr;
}

// Browsers that are started later must not inherit it.
curl_socket_t OpenUpstreamSocket(void*, curlsocktype, curl_sockaddr* address) {
  return socket(address->family, address->socktype | SOCK_CLOEXEC, address->protocol);
}

int BeforeRequest(void* upstream, char* address, char*, int port, int) {
  return static_cast<Upstream*>(upstream)->Admits(address, port) ? CURL_PREREQFUNC_OK : CURL_PREREQFUNC_ABORT;
}

// Chromium does not accept a host that a certificate has only as its common name, as libcurl would.
CURLcode DemandAlternativeName(CURL*, void* tls, void* host) {
  const std::string& written = *static_cast<const std::string*>(host);
  const std::string name(absl::StripSuffix(absl::StripSuffix(absl::StripPrefix(written, "["), "]"), "."));
  X509_VERIFY_PARAM* rules = SSL_CTX_get0_param(static_cast<SSL_CTX*>(tls));
  X509_VERIFY_PARAM_set_hostflags(rules, X509_CHECK_FLAG_NEVER_CHECK_SUBJECT | X509_CHECK_FLAG_NO_PARTIAL_WILDCARDS);
  if (X509_VERIFY_PARAM_set1_ip_asc(rules, name.c_str()) == 0)
    X509_VERIFY_PARAM_set1_host(rules, name.data(), name.size());
  return CURLE_OK;
}

int64_t NumberOf(CURL* handle, CURLINFO what) {
  long number = 0;  // NOLINT(google-runtime-int): libcurl's type.
  curl_easy_getinfo(handle, what, &number);
  return number;
}

const char* CertificateError(int64_t verified) {
  if (verified == X509_V_ERR_CERT_HAS_EXPIRED || verified == X509_V_ERR_CERT_NOT_YET_VALID) return "CERT_DATE_INVALID";
  // libcurl checks the name too, before it notes what OpenSSL found.
  const bool is_for_another = verified == X509_V_ERR_HOSTNAME_MISMATCH || verified == X509_V_ERR_IP_ADDRESS_MISMATCH ||
                              verified == X509_V_OK || verified == X509_V_ERR_UNSPECIFIED;
  return is_for_another ? "CERT_COMMON_NAME_INVALID" : "CERT_AUTHORITY_INVALID";
}

}  // namespace

Upstream::Upstream(CURLM* multi, const Routes& routes, const std::string& origin, const std::string& path,
                   const Permit& permit)
    : multi_(multi), routes_(routes), public_only_(permit.public_only) {
  const std::string scheme = origin.substr(0, origin.find(':'));
  host_ = origin.substr(scheme.size() + 3);
  std::string port = scheme == "https" ? "443" : "80";
  if (const size_t colon = host_.rfind(':'); colon != std::string::npos && !host_.ends_with(']')) {
    port = host_.substr(colon + 1);
    host_.resize(colon);
  }
  const std::string proxy = routes.ProxyFor(scheme, host_, port);
  through_proxy_ = !proxy.empty();
  if (const std::optional<std::string> mapped = through_proxy_ ? std::nullopt : routes.Mapped(host_, port)) {
    if (mapped->empty()) result_ = CURLE_COULDNT_RESOLVE_HOST;
    const bool has_port = absl::StrContains(*mapped, ':') && !mapped->ends_with(']');
    mapping_.reset(curl_slist_append(nullptr, absl::StrCat("::", *mapped, has_port ? "" : ":").c_str()));
    curl_easy_setopt(handle_, CURLOPT_CONNECT_TO, mapping_.get());
  }
  curl_easy_setopt(handle_, CURLOPT_URL, (origin + path).c_str());
  curl_easy_setopt(handle_, CURLOPT_PATH_AS_IS, 1L);
  curl_easy_setopt(handle_, CURLOPT_PROXY, proxy.c_str());
  curl_easy_setopt(handle_, CURLOPT_NOPROXY, "");
  curl_easy_setopt(handle_, CURLOPT_PROXYAUTH, CURLAUTH_ANY);
  curl_easy_setopt(handle_, CURLOPT_SUPPRESS_CONNECT_HEADERS, 1L);
  curl_easy_setopt(handle_, CURLOPT_NOSIGNAL, 1L);
  // Or giving a request up would wait for its name to be looked up.
  curl_easy_setopt(handle_, CURLOPT_QUICK_EXIT, 1L);
  curl_easy_setopt(handle_, CURLOPT_PIPEWAIT, scheme == "https" ? 1L : 0L);
  curl_easy_setopt(handle_, CURLOPT_PRIVATE, this);
  curl_easy_setopt(handle_, CURLOPT_OPENSOCKETFUNCTION, OpenUpstreamSocket);
  curl_easy_setopt(handle_, CURLOPT_PREREQFUNCTION, BeforeRequest);
  curl_easy_setopt(handle_, CURLOPT_PREREQDATA, this);

  static const char* const kBundle = CertificateBundle();
  const bool verifies = !permit.ignore_certificate_errors && !routes.ignores_certificate_errors();
  curl_easy_setopt(handle_, CURLOPT_SSLVERSION, CURL_SSLVERSION_TLSv1_2);
  curl_easy_setopt(handle_, CURLOPT_SSL_VERIFYPEER, verifies ? 1L : 0L);
  curl_easy_setopt(handle_, CURLOPT_SSL_VERIFYHOST, verifies ? 2L : 0L);
  if (verifies && !proxy.starts_with("https:")) {
    curl_easy_setopt(handle_, CURLOPT_SSL_CTX_FUNCTION, DemandAlternativeName);
    curl_easy_setopt(handle_, CURLOPT_SSL_CTX_DATA, &host_);
  }
  curl_easy_setopt(handle_, CURLOPT_CAINFO, kBundle);
  curl_easy_setopt(handle_, CURLOPT_PROXY_CAINFO, kBundle);
  // Without a folder, libcurl reads the bundle once and not for each connection.
  curl_easy_setopt(handle_, CURLOPT_CAPATH, nullptr);
}

Upstream::~Upstream() {
  curl_multi_remove_handle(multi_, handle_);
  curl_easy_cleanup(handle_);
}

void Upstream::SetHeaders(const Headers& headers) {
  const auto add = [&](const std::string& line) {
    headers_.reset(curl_slist_append(headers_.release(), line.c_str()));
  };
  for (const v1::HttpHeader& header : headers)
    add(header.value().empty() ? header.name() + ";" : absl::StrCat(header.name(), ": ", header.value()));
  // This is how libcurl is told to leave out a header of its own.
  for (const std::string name : {"Accept", "Accept-Encoding", "Content-Type", "Expect"}) {
    if (HeaderValue(headers, name).empty()) add(name + ":");
  }
  curl_easy_setopt(handle_, CURLOPT_HTTPHEADER, headers_.get());
}

void Upstream::Start() {
  if (!result_) curl_multi_add_handle(multi_, handle_);
}

void Upstream::CollectResults(CURLM* multi) {
  int left = 0;
  while (const CURLMsg* message = curl_multi_info_read(multi, &left)) {
    char* owner = nullptr;
    curl_easy_getinfo(message->easy_handle, CURLINFO_PRIVATE, &owner);
    reinterpret_cast<Upstream*>(owner)->result_ = message->data.result;
  }
}

bool Upstream::Admits(const char* address, int port) {
  // Behind a proxy, only an address in the URL tells where a server is.
  public_ = through_proxy_ ? routes_.IsPublic(host_, 0) && host_ != "localhost" : routes_.IsPublic(address, port);
  return public_ || !public_only_;
}

void Upstream::NameFailure(v1::Exchange& head) const {
  const auto name = [&](const char* reason, const char* error) {
    head.set_failure(reason);
    head.set_net_error(absl::StrCat("net::ERR_", error));
  };
  if (public_only_ && !public_) {
    head.set_failure("AccessDenied");
    return head.set_net_error(kLocalNetworkError);
  }
  if (NumberOf(handle_, CURLINFO_HTTP_CONNECTCODE) >= 300) return name("Failed", "TUNNEL_CONNECTION_FAILED");
  switch (result_.value_or(CURLE_OK)) {
    case CURLE_COULDNT_RESOLVE_HOST:
      return name("NameNotResolved", "NAME_NOT_RESOLVED");
    case CURLE_COULDNT_RESOLVE_PROXY:
    case CURLE_PROXY:
      return name("Failed", "PROXY_CONNECTION_FAILED");
    case CURLE_COULDNT_CONNECT:
      if (through_proxy_) return name("Failed", "PROXY_CONNECTION_FAILED");
      return NumberOf(handle_, CURLINFO_OS_ERRNO) == ENETUNREACH || NumberOf(handle_, CURLINFO_OS_ERRNO) == EHOSTUNREACH
                 ? name("AddressUnreachable", "ADDRESS_UNREACHABLE")
                 : name("ConnectionRefused", "CONNECTION_REFUSED");
    case CURLE_OPERATION_TIMEDOUT:
      return name("TimedOut", "CONNECTION_TIMED_OUT");
    case CURLE_PEER_FAILED_VERIFICATION:
      return name("Failed", CertificateError(NumberOf(handle_, CURLINFO_SSL_VERIFYRESULT)));
    case CURLE_SSL_CACERT_BADFILE:
      return name("Failed", "CERT_AUTHORITY_INVALID");
    case CURLE_SSL_CONNECT_ERROR:
      return name("Failed", "SSL_PROTOCOL_ERROR");
    case CURLE_GOT_NOTHING:
      return name("Failed", "EMPTY_RESPONSE");
    case CURLE_SEND_ERROR:
    case CURLE_RECV_ERROR:
      return name("ConnectionReset", "CONNECTION_RESET");
    case CURLE_PARTIAL_FILE:
      return name("ConnectionClosed", "CONNECTION_CLOSED");
    case CURLE_BAD_CONTENT_ENCODING:
    case CURLE_WRITE_ERROR:
      return name("Failed", "CONTENT_DECODING_FAILED");
    case CURLE_HTTP2:
    case CURLE_HTTP2_STREAM:
      return name("Failed", "HTTP2_PROTOCOL_ERROR");
    default:
      return name("Failed", "INVALID_HTTP_RESPONSE");
  }
}

}  // namespace retake
