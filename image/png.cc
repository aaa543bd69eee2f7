#include "image/png.h"

#include <memory>
#include <span>
#include <vector>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>
#include <absl/strings/str_join.h>
#include <boost/endian/conversion.hpp>
#include <isa-l/crc.h>
#include <spng.h>

#include "image/rgb_rows.h"

namespace retake {
namespace {

constexpr absl::string_view kSignature = "\x89PNG\r\n\x1a\n";
// A chunk's length, type and checksum.
constexpr size_t kChunkFrame = 12;

using Codec = std::unique_ptr<spng_ctx, decltype(&spng_ctx_free)>;

absl::Status Damaged(absl::string_view why) { return absl::InvalidArgumentError(absl::StrCat("a damaged PNG: ", why)); }

struct Chunks {
  // The signature and the chunks that decide the pixels. libspng would unpack the others, and refuse too many of them.
  std::vector<absl::string_view> essential = {kSignature};
  // The content of the IDAT chunks.
  std::vector<absl::string_view> rows;

  // Whether there is nothing else but the signature, IHDR and IEND.
  bool OnlyRows() const { return essential.size() == rows.size() + 3; }
};

absl::StatusOr<Chunks> SplitChunks(absl::string_view png) {
  if (!absl::StartsWith(png, kSignature)) return absl::InvalidArgumentError(png.empty() ? "empty" : "not a PNG");
  Chunks chunks;
  for (size_t offset = kSignature.size(); png.size() - offset >= kChunkFrame;) {
    const auto* chunk = reinterpret_cast<const unsigned char*>(png.data() + offset);
    const size_t length = boost::endian::load_big_u32(chunk);
    if (length > png.size() - offset - kChunkFrame) break;
    if (crc32_gzip_refl(0, chunk + 4, length + 4) != boost::endian::load_big_u32(chunk + 8 + length)) {
      return Damaged(absl::StrCat("the chunk at byte ", offset, " fails its checksum"));
    }
    const absl::string_view type = png.substr(offset + 4, 4);
    if (absl::ascii_isupper(type[0]) || type == "tRNS") {
      chunks.essential.push_back(png.substr(offset, kChunkFrame + length));
    }
    if (type == "IDAT") chunks.rows.push_back(png.substr(offset + 8, length));
    if (type == "IEND") return chunks;
    offset += kChunkFrame + length;
  }
  return Damaged("it is cut short");
}

Codec OpenDecoder(absl::string_view png) {
  Codec decoder(spng_ctx_new(0), spng_ctx_free);
  // The checksums have been verified already.
  spng_set_crc_action(decoder.get(), SPNG_CRC_USE, SPNG_CRC_USE);
  spng_set_png_buffer(decoder.get(), png.data(), png.size());
  return decoder;
}

absl::StatusOr<spng_ihdr> ReadHeader(absl::string_view png) {
  spng_ihdr header{};
  if (const int error = spng_get_ihdr(OpenDecoder(png).get(), &header)) return Damaged(spng_strerror(error));
  if (int64_t{header.width} * header.height > kMaxPixels) {
    return absl::ResourceExhaustedError(absl::StrFormat("%dx%d is past the limit of %d megapixels", header.width,
                                                        header.height, kMaxPixels / 1'000'000));
  }
  return header;
}

cv::Size SizeOf(const spng_ihdr& header) { return {static_cast<int>(header.width), static_cast<int>(header.height)}; }

void Premultiply(Image& image) {
  for (int y = 0; y < image.rows; ++y) {
    const std::span row(image[y], image.cols);
    uint8_t opacity = 255;
    for (const Pixel& pixel : row) opacity &= pixel[3];
    if (opacity == 255) continue;
    for (Pixel& pixel : row) {
      for (int channel = 0; channel < 3; ++channel) pixel[channel] = (pixel[channel] * pixel[3] + 127) / 255;
    }
  }
}

}  // namespace

absl::StatusOr<cv::Size> InspectPng(absl::string_view png) {
  RETURN_IF_ERROR(SplitChunks(png).status());
  ASSIGN_OR_RETURN(const spng_ihdr header, ReadHeader(png));
  return SizeOf(header);
}

absl::StatusOr<Image> DecodePng(absl::string_view png, Alpha alpha) {
  ASSIGN_OR_RETURN(const Chunks chunks, SplitChunks(png));
  ASSIGN_OR_RETURN(const spng_ihdr header, ReadHeader(png));
  Image image(SizeOf(header));
  const bool rgba = header.color_type == SPNG_COLOR_TYPE_TRUECOLOR_ALPHA;
  const bool rgb = header.color_type == SPNG_COLOR_TYPE_TRUECOLOR;
  if ((rgb || rgba) && header.bit_depth == 8 && header.interlace_method == SPNG_INTERLACE_NONE && chunks.OnlyRows()) {
    if (!DecodeRgbRows(absl::StrJoin(chunks.rows, ""), rgba ? 4 : 3, image))
      return Damaged("its pixels are missing or corrupt");
    if (rgb) return image;
  } else {
    const std::string essential = absl::StrJoin(chunks.essential, "");
    const int error = spng_decode_image(OpenDecoder(essential).get(), image.data, image.total() * sizeof(Pixel),
                                        SPNG_FMT_RGBA8, SPNG_DECODE_TRNS);
    if (error != 0) return Damaged(spng_strerror(error));
  }
  if (alpha == Alpha::kPremultiplied) Premultiply(image);
  return image;
}

absl::StatusOr<std::string> EncodePng(const Image& image) {
  const Codec encoder(spng_ctx_new(SPNG_CTX_ENCODER), spng_ctx_free);
  std::string png;
  const auto append = [](spng_ctx*, void* text, void* bytes, size_t count) {
    static_cast<std::string*>(text)->append(static_cast<const char*>(bytes), count);
    return 0;
  };
  spng_set_png_stream(encoder.get(), append, &png);
  // Screenshots repeat their rows, so one filter and light compression do nearly as well as the slow defaults.
  spng_set_option(encoder.get(), SPNG_FILTER_CHOICE, SPNG_FILTER_CHOICE_UP);
  spng_set_option(encoder.get(), SPNG_IMG_COMPRESSION_LEVEL, 3);
  spng_ihdr header{.width = static_cast<uint32_t>(image.cols),
                   .height = static_cast<uint32_t>(image.rows),
                   .bit_depth = 8,
                   .color_type = SPNG_COLOR_TYPE_TRUECOLOR_ALPHA};
  spng_set_ihdr(encoder.get(), &header);
  const Image whole = image.isContinuous() ? image : image.clone();
  const int error =
      spng_encode_image(encoder.get(), whole.data, whole.total() * sizeof(Pixel), SPNG_FMT_PNG, SPNG_ENCODE_FINALIZE);
  if (error != 0) return absl::InternalError(absl::StrCat("cannot encode a PNG: ", spng_strerror(error)));
  return png;
}

}  // namespace retake
