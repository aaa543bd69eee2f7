#pragma once

#include <absl/functional/function_ref.h>

#include "compare/verdicts.h"

namespace retake::compare {

// A long stroke is judged in pieces of at most this many pixels, so that noise on one part cannot hide a change in
// another.
inline constexpr size_t kMaxPatchSize = 200;
// How far around a patch its judge may read verdicts: wider than the gaps in a dashed hairline, or between letters.
inline constexpr int kSpotMargin = 4;

// Says whether a patch, with so many suspects in it, is a change. Called from several threads.
using PatchJudge = absl::FunctionRef<bool(const Patch& patch, int suspects)>;

// Gathers the undecided pixels into patches, and decides them. One that lines a change is a part of it, and the
// others go to `is_change`. The order does not depend on the number of threads.
void DecideByPatch(Verdicts& verdicts, PatchJudge is_change);

}  // namespace retake::compare
