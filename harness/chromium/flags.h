#pragma once

#include <string>
#include <vector>

#include "harness/chromium/browser.h"

namespace retake {

// The command line for a request, less the profile's folder. `virtual_clock` needs the headless shell.
std::vector<std::string> BrowserFlags(const BrowserRequest& request, bool virtual_clock, bool has_proxy);

}  // namespace retake
