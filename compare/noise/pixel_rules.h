#pragma once

#include "compare/noise/verdicts.h"

namespace retake::compare {

// Gives `verdict` to each pixel whose Distance is more than `limit`, and kUnchanged to the others.
Verdicts MarkDiffering(const ImagePair& pair, int limit, Verdict verdict);

// Judges each pixel whose Distance is more than `limit` by itself. It leaves a pixel undecided if an edge explains it.
Verdicts JudgePixels(const ImagePair& pair, int limit);

}  // namespace retake::compare
