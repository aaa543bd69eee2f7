#pragma once

// The responses that a run got from outside its plan, and whether it would get the same again.

#include <string>

#include <absl/strings/string_view.h>

#include "base/status.h"
#include "flow/runner.h"
#include "recorder/recording.h"
#include "recorder/sharing.h"
#include "retake/v1/pass.pb.h"

namespace retake {

// A `run:` command may take another port each time. This is `text` with a fixed origin in place of that server's.
std::string WithFixedSite(absl::string_view text, const Flow& flow, const FlowPlan& plan);

// Adds to `pass` what the served folder and live servers answered in `recording`. Fails, with the reason as its
// message, if some answer could not be had again without a browser, or only with a credential.
absl::Status NoteResponses(const Recording& recording, const TokenReplacer& tokens, const Flow& flow,
                           const FlowPlan& plan, v1::Pass& pass);

// Asks the folder and the servers again. A request that fails counts as a change.
bool ResponsesAreUnchanged(const v1::Pass& pass, const Flow& flow, const FlowPlan& plan);

}  // namespace retake
