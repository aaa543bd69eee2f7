#pragma once

#include "check/check.h"
#include "cli/command.h"

namespace retake::cli {

// Checks what has changed, and again whenever a file is saved, until the options' `stop`. A check that cannot run is
// reported, and the watch goes on. The exit status is that of the last check that was not interrupted.
absl::StatusOr<Exit> CheckOnEachSave(CheckOptions options, bool json);

}  // namespace retake::cli
