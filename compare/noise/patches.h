#pragma once

#include <absl/functional/function_ref.h>

#include "compare/noise/verdicts.h"

namespace retake::compare {

// How far around a patch its judge may read verdicts: wider than the gaps in a dashed hairline, or between letters.
inline constexpr int kSpotMargin = 4;

// Gives the rule that objects to a patch with so many kSuspect pixels, or kPassed. It is called from several threads.
using PatchJudge = absl::FunctionRef<Verdict(const Patch& patch, int suspects)>;

// Gathers the undecided pixels into connected patches, and decides each. A patch that lines a change is a part of it,
// and the others go to `judge`. The result does not depend on the number of threads.
void JudgePatches(Verdicts& verdicts, PatchJudge judge);

}  // namespace retake::compare
