#pragma once

#include <filesystem>

#include "cli/command.h"
#include "retake/v1/results.pb.h"

namespace retake::cli {

// Prints what a check found, or its JSON, and gives the exit status that goes with it.
Exit ReportCheck(const v1::Results& results, const std::filesystem::path& folder, bool json);

}  // namespace retake::cli
