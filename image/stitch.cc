#include "image/stitch.h"

#include <algorithm>
#include <memory>
#include <set>

#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>
#include <spng.h>

#include "image/png.h"

namespace retake {
namespace {

// Writes an RGB PNG row by row.
class RowEncoder {
 public:
  RowEncoder(int width, int height) {
    const auto append = [](spng_ctx*, void* text, void* bytes, size_t count) {
      static_cast<std::string*>(text)->append(static_cast<const char*>(bytes), count);
      return 0;
    };
    spng_set_png_stream(encoder_.get(), append, &png_);
    spng_set_option(encoder_.get(), SPNG_FILTER_CHOICE, SPNG_FILTER_CHOICE_UP);
    spng_set_option(encoder_.get(), SPNG_IMG_COMPRESSION_LEVEL, 3);
    spng_ihdr header{.width = static_cast<uint32_t>(width),
                     .height = static_cast<uint32_t>(height),
                     .bit_depth = 8,
                     .color_type = SPNG_COLOR_TYPE_TRUECOLOR};
    spng_set_ihdr(encoder_.get(), &header);
    error_ =
        spng_encode_image(encoder_.get(), nullptr, 0, SPNG_FMT_PNG, SPNG_ENCODE_PROGRESSIVE | SPNG_ENCODE_FINALIZE);
  }

  void Add(const std::vector<cv::Vec3b>& row) {
    if (error_ == 0) error_ = spng_encode_row(encoder_.get(), row.data(), row.size() * sizeof(cv::Vec3b));
  }

  absl::StatusOr<std::string> Finish() {
    if (error_ != SPNG_EOI) return absl::InternalError(absl::StrCat("cannot encode a PNG: ", spng_strerror(error_)));
    return std::move(png_);
  }

 private:
  std::string png_;
  std::unique_ptr<spng_ctx, decltype(&spng_ctx_free)> encoder_{spng_ctx_new(SPNG_CTX_ENCODER), spng_ctx_free};
  int error_ = 0;
};

absl::Status CheckPieces(const std::vector<PicturePiece>& pieces, const PixelBox& whole) {
  for (const PicturePiece& piece : pieces) {
    ASSIGN_OR_RETURN(const cv::Size size, InspectPng(piece.png));
    const PixelBox source{piece.source_x, piece.source_y, piece.place.width, piece.place.height};
    if (source.Within({0, 0, size.width, size.height}) != source || piece.place.Within(whole) != piece.place)
      return absl::FailedPreconditionError("a piece of the picture is smaller than its place");
  }
  if (FirstGap(pieces, whole.width, whole.height).empty()) return absl::OkStatus();
  return absl::FailedPreconditionError("a piece of the picture is missing");
}

}  // namespace

PixelBox PixelBox::Within(const PixelBox& bounds) const {
  const int left = std::max(x, bounds.x);
  const int top = std::max(y, bounds.y);
  return {left, top, std::max(0, std::min(right(), bounds.right()) - left),
          std::max(0, std::min(bottom(), bounds.bottom()) - top)};
}

absl::Status CheckPictureSize(double width, double height) {
  // libpng, and so most viewers, refuse a longer side.
  constexpr double kMaxSide = 1'000'000;
  if (width * height <= kMaxPixels && std::max(width, height) <= kMaxSide) return absl::OkStatus();
  return absl::FailedPreconditionError(absl::StrFormat(
      "the picture would be %.0fx%.0f, which is past the limit of %d megapixels or %.0f pixels on a side", width,
      height, kMaxPixels / 1'000'000, kMaxSide));
}

PixelBox FirstGap(const std::vector<PicturePiece>& pieces, int width, int height) {
  std::set<int> columns = {0};
  std::set<int> rows = {0};
  for (const PicturePiece& piece : pieces) {
    if (piece.place.right() < width) columns.insert(piece.place.right());
    if (piece.place.bottom() < height) rows.insert(piece.place.bottom());
  }
  for (const int y : rows) {
    for (const int x : columns) {
      if (std::ranges::none_of(pieces, [&](const PicturePiece& piece) { return piece.place.Contains(x, y); }))
        return {x, y, width - x, height - y};
    }
  }
  return {};
}

absl::StatusOr<std::string> Stitch(const std::vector<PicturePiece>& pieces, int width, int height) {
  RETURN_IF_ERROR(CheckPieces(pieces, {0, 0, width, height}));
  RowEncoder encoder(width, height);
  std::vector<Image> decoded(pieces.size());
  std::vector<cv::Vec3b> row(width);
  for (int y = 0; y < height; ++y) {
    for (size_t index = pieces.size(); index-- > 0;) {
      const auto& [png, source_x, source_y, place] = pieces[index];
      if (!place.Contains(place.x, y)) continue;
      if (y == place.y) {
        ASSIGN_OR_RETURN(decoded[index], DecodePng(png));
      }
      const Pixel* source = &decoded[index](source_y + y - place.y, source_x);
      std::transform(source, source + place.width, row.begin() + place.x,
                     [](const Pixel& pixel) { return cv::Vec3b(pixel[0], pixel[1], pixel[2]); });
      if (y + 1 == place.bottom()) decoded[index].release();
    }
    encoder.Add(row);
  }
  return encoder.Finish();
}

}  // namespace retake
