#include "service/sessions/picture.h"

#include <algorithm>
#include <cmath>

#include <absl/strings/str_cat.h>

#include "image/transcode.h"

namespace retake {
namespace {

constexpr size_t kDefaultReplyLimit = size_t{4} << 20;
// For what a reply holds besides its step.
constexpr size_t kRoomAroundStep = 1024;

TranscodeOptions TranscodingFor(const v1::PictureOptions& options, const v1::Screenshot& screenshot) {
  TranscodeOptions wanted;
  if (options.format() == v1::PICTURE_FORMAT_JPEG) wanted.format = ImageFormat::kJpeg;
  if (options.format() == v1::PICTURE_FORMAT_WEBP) wanted.format = ImageFormat::kWebp;
  if (options.quality() != 0) wanted.quality = static_cast<int>(options.quality());

  const v1::Rect& area = screenshot.area();
  if (area.width() <= 0) return wanted;
  const double finest = std::max(1.0, screenshot.width() / area.width());
  const double scale = std::min(options.scale() == 0 ? 1 : options.scale(), finest);
  // An element's box has fractions, which the capture rounded. That is no reason to resample.
  if (std::abs(area.width() * scale - screenshot.width()) > 1) {
    wanted.width = std::max(1, static_cast<int>(std::lround(area.width() * scale)));
    wanted.height = std::max(1, static_cast<int>(std::lround(area.height() * scale)));
  }
  return wanted;
}

void Replace(v1::Screenshot& screenshot, EncodedImage image) {
  screenshot.set_mime_type(std::move(image.mime_type));
  screenshot.set_data(std::move(image.data));
  screenshot.set_width(image.width);
  screenshot.set_height(image.height);
}

}  // namespace

absl::Status ValidatePictureOptions(const v1::PictureOptions& options) {
  if (!v1::PictureFormat_IsValid(options.format())) {
    return absl::InvalidArgumentError(absl::StrCat("unknown picture format ", options.format()));
  }
  if (options.quality() > 100) return absl::InvalidArgumentError("a picture's quality is from 1 to 100");
  if (!std::isfinite(options.scale()) || options.scale() < 0) {
    return absl::InvalidArgumentError("a picture's scale is a number above 0");
  }
  return absl::OkStatus();
}

absl::Status ConvertPicture(const v1::PictureOptions& options, v1::Screenshot& screenshot) {
  const TranscodeOptions wanted = TranscodingFor(options, screenshot);
  if (wanted.format == ImageFormat::kPng && wanted.width == 0) return absl::OkStatus();
  ASSIGN_OR_RETURN(EncodedImage image, Transcode(screenshot.data(), wanted));
  Replace(screenshot, std::move(image));
  return absl::OkStatus();
}

void PreparePicture(const v1::PictureOptions& options, v1::Step& step, size_t other_bytes) {
  if (step.screenshot().data().empty()) return;
  v1::Screenshot& screenshot = *step.mutable_screenshot();
  EncodedImage stored{.mime_type = screenshot.mime_type(),
                      .width = static_cast<int>(screenshot.width()),
                      .height = static_cast<int>(screenshot.height())};
  const size_t limit = options.max_reply_bytes() == 0 ? kDefaultReplyLimit : options.max_reply_bytes();
  if (options.omit_data() || !ConvertPicture(options, screenshot).ok() ||
      step.ByteSizeLong() + other_bytes + kRoomAroundStep > limit) {
    Replace(screenshot, std::move(stored));
  }
}

absl::StatusOr<v1::Step> StepWithPicture(const Recording& recording, uint32_t index) {
  const auto found = std::ranges::find(recording.steps(), index, &v1::Step::index);
  if (found == recording.steps().end()) {
    return absl::NotFoundError(absl::StrCat(recording.path().filename().string(), " has no step ", index));
  }
  v1::Step step = *found;
  if (step.has_screenshot()) {
    ASSIGN_OR_RETURN(*step.mutable_screenshot()->mutable_data(), recording.ReadBlob(step.screenshot().blob_id()));
  }
  return step;
}

}  // namespace retake
