#pragma once

// The visible browser: a full Chrome, in a window, with a profile that lasts.

#include "base/files.h"
#include "harness/chromium/browser_options.h"

namespace retake {

// Fills in the executable, the profile and whether there is a window, from the RETAKE_BROWSER_* and BOR_BROWSER_*
// variables, where `options` has none. docs/open.md lists them. FAILED_PRECONDITION if there is no such browser, or
// no display for it.
absl::StatusOr<BrowserOptions> VisibleBrowser(BrowserOptions options);

// Whether a running Chrome has the profile open.
bool ChromeHolds(const std::filesystem::path& profile);

// Makes the profile's folder, for its owner alone, and holds it for as long as the descriptor lives.
// FAILED_PRECONDITION if another browser has it, whoever started that.
absl::StatusOr<Descriptor> ClaimProfile(const std::filesystem::path& profile);

}  // namespace retake
