#pragma once

#include "compare/pixels.h"

namespace retake::compare {

// The lowest and the highest level of each channel.
struct LevelRange {
  Pixel low;
  Pixel high;
};

LevelRange RangeOfLevels(const Image& part);

// The widest range of any channel in a box, or within `radius` of a pixel. What lies outside the image is left out.
int Contrast(const Image& image, const cv::Rect& box);
int Contrast(const Image& image, int x, int y, int radius);

// The lesser of the two images' contrasts: an edge explains a difference only if both have it.
float SharedContrast(const ImagePair& pair, int x, int y, int radius);
// That at a radius of one, for four pixels in a row. None of them may lie at the image's edge.
QuadNumbers SharedContrasts(const ImagePair& pair, cv::Point first);

}  // namespace retake::compare
