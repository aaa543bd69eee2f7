#include "check/explain/map.h"

#include <opencv2/core/types.hpp>
#include <zstd.h>

#include "compare/rect.h"

namespace retake {
namespace {

constexpr size_t kMaxMapSize = size_t{64} << 20;
constexpr int kCompressionLevel = 9;

}  // namespace

v1::Rect ToPixels(const v1::Rect& rectangle, const v1::Screenshot& screenshot) {
  const double scale = screenshot.area().width() > 0 ? screenshot.width() / screenshot.area().width() : 1;
  return compare::ToRect(
      {rectangle.x() * scale, rectangle.y() * scale, rectangle.width() * scale, rectangle.height() * scale});
}

v1::Rect WithLetters(const v1::Rect& box) {
  return compare::ToRect({box.x() - 1, box.y() - 1, box.width() + 2, box.height() + 2});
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
