#pragma once

// What a page sends while a secret is being typed may give the secret away a key at a time, and in any encoding. So
// the tape keeps only what does not depend on the keys, and a replay finds such requests by their order.

#include <optional>
#include <string>

#include "harness/network/http.h"

namespace retake {

inline constexpr char kWithheld[] = "withheld while a secret was typed";

// The URL without its query, and with "*" for each word of its path that may come from `typed`.
std::string WithheldUrl(absl::string_view url, absl::string_view typed);

// Leaves a request its method, its withheld URL and the headers that say what kind it is.
void Withhold(Message& message, absl::string_view typed);

// A response with a stand-in wherever it repeats the `prefix` that its request had.
std::string WithoutEcho(std::string response, const std::optional<Secrets::Replacement>& prefix);

}  // namespace retake
