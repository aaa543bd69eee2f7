#include "flow/import/picture.h"

#include <memory>

#include <absl/strings/escaping.h>
#include <absl/strings/match.h>
#include <turbojpeg.h>
#include <webp/decode.h>

#include "harness/actions/vocabulary.h"
#include "image/transcode.h"

namespace retake::import {

std::optional<Picture> PictureFromBytes(std::string data) {
  if (const absl::StatusOr<v1::Size> size = PngSize(data); size.ok()) return Picture{std::move(data), "png", *size};

  const auto* bytes = reinterpret_cast<const uint8_t*>(data.data());
  int width = 0;
  int height = 0;
  const bool is_webp = absl::StartsWith(data, "RIFF") && WebPGetInfo(bytes, data.size(), &width, &height) != 0;
  if (!is_webp) {
    const std::unique_ptr<void, int (*)(tjhandle)> decoder(tjInitDecompress(), tjDestroy);
    int subsampling = 0;
    int color_space = 0;
    tjDecompressHeader3(decoder.get(), bytes, data.size(), &width, &height, &subsampling, &color_space);
  }
  const absl::StatusOr<v1::Size> size = make::SizeOf(width, height);
  if (!size.ok()) return std::nullopt;
  return Picture{std::move(data), is_webp ? "webp" : "jpg", *size};
}

std::optional<Picture> PictureFromBase64(absl::string_view text) {
  if (absl::StartsWith(text, "data:")) text.remove_prefix(text.find(',') + 1);
  std::string data;
  if (!absl::Base64Unescape(text, &data) && !absl::WebSafeBase64Unescape(text, &data)) return std::nullopt;
  return PictureFromBytes(std::move(data));
}

bool ShowsPage(const std::optional<Picture>& picture) {
  constexpr uint32_t kSmallestSide = 100;
  return picture && picture->size.width() >= kSmallestSide && picture->size.height() >= kSmallestSide;
}

}  // namespace retake::import
