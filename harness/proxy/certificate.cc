#include "harness/proxy/certificate.h"

#include <array>
#include <memory>

#include <absl/strings/escaping.h>
#include <openssl/sha.h>
#include <openssl/ssl.h>

namespace retake {
namespace {

constexpr int64_t kSecondsPerYear = int64_t{365} * 24 * 3600;

int ChooseProtocol(SSL*, const unsigned char** chosen, unsigned char* size, const unsigned char* offered,
                   unsigned offered_size, void*) {
  static constexpr unsigned char kSpoken[] = "\x02h2\x08http/1.1";
  const int outcome = SSL_select_next_proto(const_cast<unsigned char**>(chosen), size, kSpoken, sizeof kSpoken - 1,
                                            offered, offered_size);
  return outcome == OPENSSL_NPN_NEGOTIATED ? SSL_TLSEXT_ERR_OK : SSL_TLSEXT_ERR_NOACK;
}

struct Identity {
  Identity() {
    X509_set_version(certificate.get(), X509_VERSION_3);
    ASN1_INTEGER_set(X509_get_serialNumber(certificate.get()), 1);
    X509_gmtime_adj(X509_getm_notBefore(certificate.get()), -kSecondsPerYear);
    X509_gmtime_adj(X509_getm_notAfter(certificate.get()), kSecondsPerYear);
    X509_NAME* name = X509_get_subject_name(certificate.get());
    X509_NAME_add_entry_by_txt(name, "CN", MBSTRING_ASC, reinterpret_cast<const unsigned char*>("Retake"), -1, -1, 0);
    X509_set_issuer_name(certificate.get(), name);
    X509_set_pubkey(certificate.get(), key.get());
    X509_sign(certificate.get(), key.get(), EVP_sha256());
    SSL_CTX_use_certificate(tls.get(), certificate.get());
    SSL_CTX_use_PrivateKey(tls.get(), key.get());
    SSL_CTX_set_mode(tls.get(), SSL_MODE_ENABLE_PARTIAL_WRITE | SSL_MODE_ACCEPT_MOVING_WRITE_BUFFER);
    SSL_CTX_set_alpn_select_cb(tls.get(), ChooseProtocol, nullptr);

    unsigned char* encoded = nullptr;
    const int size = i2d_PUBKEY(key.get(), &encoded);
    std::array<unsigned char, SHA256_DIGEST_LENGTH> hash{};
    SHA256(encoded, size, hash.data());
    OPENSSL_free(encoded);
    digest = absl::Base64Escape({reinterpret_cast<const char*>(hash.data()), hash.size()});
  }

  std::unique_ptr<EVP_PKEY, void (*)(EVP_PKEY*)> key{EVP_PKEY_Q_keygen(nullptr, nullptr, "EC", "P-256"), EVP_PKEY_free};
  std::unique_ptr<X509, void (*)(X509*)> certificate{X509_new(), X509_free};
  std::unique_ptr<SSL_CTX, void (*)(SSL_CTX*)> tls{SSL_CTX_new(TLS_server_method()), SSL_CTX_free};
  std::string digest;
};

const Identity& TheIdentity() {
  static const Identity& identity = *new Identity;  // A proxy's thread may outlive the statics.
  return identity;
}

}  // namespace

SSL_CTX* ProxyTls() { return TheIdentity().tls.get(); }

const std::string& ProxyKeyDigest() { return TheIdentity().digest; }

}  // namespace retake
