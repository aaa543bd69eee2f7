#include "image/transcode.h"

#include <cmath>
#include <memory>

#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>
#include <opencv2/imgproc.hpp>
#include <turbojpeg.h>
#include <webp/encode.h>

#include "image/png.h"

namespace retake {
namespace {

absl::StatusOr<std::string> EncodeJpeg(const Image& image, int quality) {
  const std::unique_ptr<void, decltype(&tjDestroy)> encoder(tjInitCompress(), tjDestroy);
  unsigned char* bytes = nullptr;
  unsigned long count = 0;
  // Full colour resolution keeps coloured text legible.
  const int failed = tjCompress2(encoder.get(), image.data, image.cols, 0, image.rows, TJPF_RGBA, &bytes, &count,
                                 TJSAMP_444, quality, 0);
  const std::unique_ptr<unsigned char, decltype(&tjFree)> owner(bytes, tjFree);
  if (failed != 0)
    return absl::InvalidArgumentError(absl::StrCat("cannot make a JPEG: ", tjGetErrorStr2(encoder.get())));
  return std::string(reinterpret_cast<const char*>(bytes), count);
}

absl::StatusOr<std::string> EncodeWebp(const Image& image, int quality) {
  uint8_t* bytes = nullptr;
  const size_t count = WebPEncodeRGBA(image.data, image.cols, image.rows, static_cast<int>(image.step),
                                      static_cast<float>(quality), &bytes);
  const std::unique_ptr<uint8_t, decltype(&WebPFree)> owner(bytes, WebPFree);
  if (count == 0) {
    return absl::InvalidArgumentError(absl::StrFormat("cannot make a WebP of %dx%d: a side may have %d pixels",
                                                      image.cols, image.rows, WEBP_MAX_DIMENSION));
  }
  return std::string(reinterpret_cast<const char*>(bytes), count);
}

absl::StatusOr<cv::Size> TargetSize(cv::Size source, const TranscodeOptions& options) {
  if (options.width == 0 && options.height == 0) return source;
  const double aspect = source.aspectRatio();
  const double width = options.width != 0 ? options.width : std::max(1.0, std::round(options.height * aspect));
  const double height = options.height != 0 ? options.height : std::max(1.0, std::round(options.width / aspect));
  if (options.width < 0 || options.height < 0 || width * height > kMaxPixels) {
    return absl::InvalidArgumentError(absl::StrFormat("cannot scale a picture to %.0fx%.0f", width, height));
  }
  return cv::Size(static_cast<int>(width), static_cast<int>(height));
}

}  // namespace

absl::StatusOr<EncodedImage> Transcode(absl::string_view png, const TranscodeOptions& options) try {
  if (options.quality < 1 || options.quality > 100) {
    return absl::InvalidArgumentError(absl::StrCat("the quality must be from 1 to 100, not ", options.quality));
  }
  ASSIGN_OR_RETURN(const cv::Size source, InspectPng(png));
  ASSIGN_OR_RETURN(const cv::Size size, TargetSize(source, options));
  const auto result = [size](const char* mime_type, absl::StatusOr<std::string> data) -> absl::StatusOr<EncodedImage> {
    RETURN_IF_ERROR(data.status());
    return EncodedImage{mime_type, *std::move(data), size.width, size.height};
  };
  if (options.format == ImageFormat::kPng && size == source) return result("image/png", std::string(png));

  ASSIGN_OR_RETURN(Image image, DecodePng(png));
  if (size != source)
    cv::resize(image, image, size, 0, 0, size.width < source.width ? cv::INTER_AREA : cv::INTER_CUBIC);
  if (options.format == ImageFormat::kJpeg) return result("image/jpeg", EncodeJpeg(image, options.quality));
  if (options.format == ImageFormat::kWebp) return result("image/webp", EncodeWebp(image, options.quality));
  return result("image/png", EncodePng(image));
} catch (const cv::Exception& error) {
  return absl::InternalError(absl::StrCat("cannot transcode the picture: ", error.err));
}

absl::StatusOr<v1::Size> PngSize(absl::string_view png) {
  ASSIGN_OR_RETURN(const cv::Size size, InspectPng(png));
  v1::Size result;
  result.set_width(size.width);
  result.set_height(size.height);
  return result;
}

}  // namespace retake
