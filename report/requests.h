#pragma once

// A transcript's requests as the card shows them when one is opened. Each is a RequestDetail of card/types.d.ts, with
// stand-ins for tokens.

#include <cstdint>
#include <filesystem>
#include <string>

#include "base/status.h"

namespace retake {

// One request, as JSON.
absl::StatusOr<std::string> RequestForCard(const std::filesystem::path& transcript, uint32_t number);

// A JSON object of the requests by their numbers, small enough for a page to hold. It has the starts of the bodies of
// documents, of calls to an API and of failed requests, as far as there is room.
absl::StatusOr<std::string> RequestsForCard(const std::filesystem::path& transcript);

}  // namespace retake
