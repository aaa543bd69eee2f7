#pragma once

// A step's picture, as its client asked for it.

#include <cstdint>

#include "recorder/recording.h"
#include "retake/v1/browser_service.pb.h"

namespace retake {

// Call it before acting, so that bad options change nothing.
absl::Status ValidatePictureOptions(const v1::PictureOptions& options);

// Gives `screenshot`, which holds the lossless picture, the scale and format in `options`.
absl::Status ConvertPicture(const v1::PictureOptions& options, v1::Screenshot& screenshot);

// Readies a step for its reply. The action has run, so this cannot fail: a picture that is too large for the reply or
// for the format is left to be read by its blob_id. `other_bytes` is the size of any other large part of the reply.
void PreparePicture(const v1::PictureOptions& options, v1::Step& step, size_t other_bytes = 0);

// A recorded step with its picture's data, as Session::Act returned it.
absl::StatusOr<v1::Step> StepWithPicture(const Recording& recording, uint32_t index);

}  // namespace retake
