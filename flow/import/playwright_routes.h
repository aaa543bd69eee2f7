#pragma once

#include <vector>

#include <absl/strings/string_view.h>

#include "flow/import/formats.h"
#include "flow/import/playwright_calls.h"

namespace retake::import {

// Gives the flow a mock for each answer that a route made up. A trace holds a route's answers and not its code, so the
// mocks repeat those in their order. A URL on `site` is written from its path on.
void AddRouteMocks(const PlaywrightTrace& trace, const std::vector<PlaywrightCall>& calls, absl::string_view site,
                   RunBuilder& run);

}  // namespace retake::import
