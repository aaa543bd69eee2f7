#pragma once

#include "harness/chromium/browser.h"
#include "tests/support/fake_transport.h"

namespace retake {

// Answers as a headless shell with one tab, whose every page loads at once and is blank. For FakePeer::answer.
JsonObject AnswerAsBrowser(const Json& call, JsonArray& events);

// As Browser::Open, on the virtual clock. `peer` must outlive the browser.
absl::StatusOr<std::unique_ptr<Browser>> OpenFakeBrowser(FakePeer& peer, const CancelCheck& cancelled);

}  // namespace retake
