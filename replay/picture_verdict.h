#pragma once

// How a check and a replay judge two pictures. On the virtual clock Retake makes pictures repeat byte for byte, so
// every pixel counts unless there is a reason why it cannot.

#include <string>

#include "compare/compare.h"
#include "retake/v1/step.pb.h"

namespace retake {

// What made a picture, as far as that decides whether it can be made again.
struct PictureSource {
  v1::Clock clock = v1::CLOCK_UNSPECIFIED;
  // As Environment.platform. Empty if unknown.
  std::string platform;
};

// Why the picture of `step` may differ from the expected one by noise, such as "the run used the real clock".
// Empty if it may not.
std::string ReasonForNoise(const v1::Step& step, const PictureSource& expected, const PictureSource& actual);

struct PictureVerdict {
  v1::Comparison comparison;
  // The pictures differ, and the noise model explains all of it.
  bool only_noise = false;
  // With this as CompareOptions::exact, DrawDifference shows all of the comparison's regions.
  bool draw_exactly = false;
};

// As CompareImages, but `options.exact` decides only the verdict. The regions are those that stand out from noise,
// which group a change as a person would, and then any that lie elsewhere.
absl::StatusOr<PictureVerdict> JudgePictures(absl::string_view expected, absl::string_view actual,
                                             CompareOptions options);

}  // namespace retake
