#include "replay/elements/map.h"

#include <zstd.h>

namespace retake {
namespace {

constexpr size_t kMaxMapSize = size_t{64} << 20;
constexpr int kCompressionLevel = 9;

}  // namespace

v1::Rect ToPixels(const v1::Rect& rectangle, const v1::Screenshot& screenshot) {
  const double scale = screenshot.area().width() > 0 ? screenshot.width() / screenshot.area().width() : 1;
  v1::Rect scaled;
  scaled.set_x(rectangle.x() * scale);
  scaled.set_y(rectangle.y() * scale);
  scaled.set_width(rectangle.width() * scale);
  scaled.set_height(rectangle.height() * scale);
  return scaled;
}

v1::Rect WithLetters(v1::Rect box) {
  box.set_x(box.x() - 1);
  box.set_y(box.y() - 1);
  box.set_width(box.width() + 2);
  box.set_height(box.height() + 2);
  return box;
}

std::string SerializeElementMap(const v1::ElementMap& map) {
  const std::string message = map.SerializeAsString();
  std::string bytes(ZSTD_compressBound(message.size()), '\0');
  bytes.resize(ZSTD_compress(bytes.data(), bytes.size(), message.data(), message.size(), kCompressionLevel));
  return bytes;
}

absl::StatusOr<v1::ElementMap> ParseElementMap(absl::string_view bytes) {
  absl::Status damaged = absl::InvalidArgumentError("not an element map, or a damaged one");
  // The values that stand for an error or an unknown size are past the limit too.
  const uint64_t size = ZSTD_getFrameContentSize(bytes.data(), bytes.size());
  if (size > kMaxMapSize) return damaged;
  std::string message(size, '\0');
  v1::ElementMap map;
  if (ZSTD_decompress(message.data(), size, bytes.data(), bytes.size()) != size || !map.ParseFromString(message))
    return damaged;
  return map;
}

}  // namespace retake
