#pragma once

// The rules that judge a patch as a whole. Each finds a change, and none overrules another.

#include "compare/noise/spot.h"

namespace retake::compare {

// The first rule that objects to the spot, or kPassed.
Verdict JudgeSpot(const Spot& spot);

// Rule "line". A border or an underline fills whole pixels, so rasterisers agree on its colour.
bool HasNewLine(const Spot& spot);

// Rule "shadow". Rasterisers approximate a blur in different ways, but none leaves the ground beside a box bare.
bool HasNewShadow(const Spot& spot);

// Rule "corner". A new radius adds or removes a sliver that is deeper than rasterisers disagree on a curve.
bool HasNewCorner(const Spot& spot);

// Rule "glyph". Rasterisers that disagreed so much on one glyph would also disagree on the text around it.
bool HasNewGlyph(const Spot& spot);

// Rule "shade". In a new shade each pixel steps in proportion to the ink on it. Coverage errs on edges, whatever the
// ink.
bool HasNewShade(const Spot& spot);

// Rule "weight". A new weight adds ink all along a stroke, or takes it away. Coverage errs both ways.
bool HasNewWeight(const Spot& spot);

// Rule "hue". Coverage only mixes the colours that are there, so it makes no colour that is nowhere around.
bool HasNewHue(const Spot& spot);

// Rule "ink". Rasterisers agree on a pixel that a stroke covers in full, however they differ on its edges.
bool HasNewInk(const Spot& spot);

}  // namespace retake::compare
