#pragma once

#include <string>

#include <openssl/types.h>

namespace retake {

// The TLS server with which the proxy answers for every host. Its key is made once for each process, and never leaves
// it.
SSL_CTX* ProxyTls();

// The SHA-256 of that key in base64, by which a browser is told to trust it.
const std::string& ProxyKeyDigest();

}  // namespace retake
