#pragma once

#include "flow/import/import.h"
#include "flow/import/run_builder.h"

namespace retake::import {

// Makes a flow that can run: it begins with a launch, and each step that Retake would refuse is left out and named.
// `source` is the file's name, for the flow's comment.
absl::StatusOr<ImportedRun> Assemble(Draft draft, absl::string_view source, const ImportOptions& options);

}  // namespace retake::import
