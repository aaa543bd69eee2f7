#pragma once

#include <string>
#include <vector>

#include <absl/strings/string_view.h>

namespace retake {

// Keeps chosen texts out of what is stored and shown. Each is replaced by a stand-in of its length, made of letters
// and digits, which no encoding changes. A replay that types the stand-in therefore sends and logs what was stored.
class Secrets {
 public:
  void Add(absl::string_view secret);

  // Replaces each secret, whichever of its characters are URL-encoded, JSON-escaped or HTML-escaped.
  std::string Redact(absl::string_view text) const;

  bool empty() const { return secrets_.empty(); }

 private:
  struct Secret {
    std::string text;
    // For each character, the ways to write it. The first is the plain one.
    std::vector<std::vector<std::string>> spellings;
    std::string stand_in;
  };

  // The longest first, since one may hold another.
  std::vector<Secret> secrets_;
};

}  // namespace retake
