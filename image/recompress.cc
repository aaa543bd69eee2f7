#include "image/recompress.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include <absl/strings/str_cat.h>
#include <boost/endian/conversion.hpp>
#include <isa-l/crc.h>
#include <isa-l/crc64.h>
#include <spng.h>

#include "image/png.h"

namespace retake {
namespace {

// Ancillary, private, and not to be copied by a program that changes the pixels. It holds the label, and then a CRC-64
// of all the file's bytes before that.
constexpr absl::string_view kLabelType = "rtKE";
constexpr size_t kSealSize = 8;
constexpr size_t kEndChunkSize = 12;
constexpr size_t kBitDepthOffset = 24;
// Level 9 takes several times as long, for a hundredth.
constexpr int kZlibLevel = 7;

// Pixels in the form in which a PNG stores them.
struct Samples {
  uint8_t color_type;
  std::vector<uint8_t> bytes;
  spng_plte palette;
};

std::optional<Samples> AsPalette(std::span<const Pixel> pixels) {
  Samples samples{.color_type = SPNG_COLOR_TYPE_INDEXED};
  std::unordered_map<uint32_t, uint8_t> indexes;
  samples.bytes.reserve(pixels.size());
  for (size_t i = 0; i < pixels.size(); ++i) {
    const Pixel& pixel = pixels[i];
    if (i > 0 && pixel == pixels[i - 1]) {
      samples.bytes.push_back(samples.bytes.back());
      continue;
    }
    const auto [entry, fresh] = indexes.emplace(std::bit_cast<uint32_t>(pixel.val), indexes.size());
    if (pixel[3] != 255 || indexes.size() > std::size(samples.palette.entries)) return std::nullopt;
    if (fresh) samples.palette.entries[samples.palette.n_entries++] = {pixel[0], pixel[1], pixel[2], 255};
    samples.bytes.push_back(entry->second);
  }
  return samples;
}

Samples AsTrueColor(const Image& image, std::span<const Pixel> pixels) {
  if (std::ranges::any_of(pixels, [](const Pixel& pixel) { return pixel[3] != 255; })) {
    return {SPNG_COLOR_TYPE_TRUECOLOR_ALPHA, {image.datastart, image.dataend}};
  }
  Samples samples{SPNG_COLOR_TYPE_TRUECOLOR, std::vector<uint8_t>(pixels.size() * 3)};
  cv::Mat rgb(image.size(), CV_8UC3, samples.bytes.data());
  cv::mixChannels(image, rgb, std::vector{0, 0, 1, 1, 2, 2});
  return samples;
}

absl::StatusOr<std::string> EncodeSamples(Samples& samples, cv::Size size, int filters) {
  const std::unique_ptr<spng_ctx, decltype(&spng_ctx_free)> encoder(spng_ctx_new(SPNG_CTX_ENCODER), spng_ctx_free);
  std::string png;
  const auto append = [](spng_ctx*, void* text, void* bytes, size_t count) {
    static_cast<std::string*>(text)->append(static_cast<const char*>(bytes), count);
    return 0;
  };
  spng_set_png_stream(encoder.get(), append, &png);
  spng_set_option(encoder.get(), SPNG_FILTER_CHOICE, filters);
  spng_set_option(encoder.get(), SPNG_IMG_COMPRESSION_LEVEL, kZlibLevel);
  spng_set_option(encoder.get(), SPNG_IMG_COMPRESSION_STRATEGY, 0);  // zlib's default.
  spng_ihdr header{.width = static_cast<uint32_t>(size.width),
                   .height = static_cast<uint32_t>(size.height),
                   .bit_depth = 8,
                   .color_type = samples.color_type};
  spng_set_ihdr(encoder.get(), &header);
  if (samples.color_type == SPNG_COLOR_TYPE_INDEXED) spng_set_plte(encoder.get(), &samples.palette);
  const int error =
      spng_encode_image(encoder.get(), samples.bytes.data(), samples.bytes.size(), SPNG_FMT_PNG, SPNG_ENCODE_FINALIZE);
  if (error != 0) return absl::InternalError(absl::StrCat("cannot encode a PNG: ", spng_strerror(error)));
  return png;
}

template <typename Number>
std::string BigEndian(Number number) {
  boost::endian::native_to_big_inplace(number);
  return {reinterpret_cast<const char*>(&number), sizeof number};
}

std::string SealOf(absl::string_view bytes) {
  return BigEndian(crc64_ecma_refl(0, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size()));
}

std::string WithLabel(absl::string_view png, absl::string_view label) {
  const absl::string_view body = png.substr(0, png.size() - kEndChunkSize);
  std::string labelled = absl::StrCat(body, BigEndian<uint32_t>(label.size() + kSealSize), kLabelType, label);
  labelled += SealOf(labelled);
  const absl::string_view checked = absl::string_view(labelled).substr(body.size() + sizeof(uint32_t));
  labelled += BigEndian(crc32_gzip_refl(0, reinterpret_cast<const unsigned char*>(checked.data()), checked.size()));
  return absl::StrCat(labelled, png.substr(body.size()));
}

}  // namespace

absl::StatusOr<std::string> RecompressPng(absl::string_view png, absl::string_view label) {
  ASSIGN_OR_RETURN(const Image image, DecodePng(png));
  if (png[kBitDepthOffset] > 8) return absl::InvalidArgumentError("the PNG has more than eight bits a channel");
  const std::span<const Pixel> pixels(image[0], image.total());
  std::optional<Samples> samples = AsPalette(pixels);
  if (!samples) samples = AsTrueColor(image, pixels);
  // Text and flat colours pack best unfiltered, and photographs and gradients filtered.
  ASSIGN_OR_RETURN(const std::string plain, EncodeSamples(*samples, image.size(), SPNG_DISABLE_FILTERING));
  ASSIGN_OR_RETURN(const std::string filtered,
                   EncodeSamples(*samples, image.size(), SPNG_FILTER_CHOICE_UP | SPNG_FILTER_CHOICE_PAETH));
  return WithLabel(plain.size() <= filtered.size() ? plain : filtered, label);
}

absl::string_view LabelOfPng(absl::string_view png) {
  constexpr size_t kTail = kSealSize + sizeof(uint32_t) + kEndChunkSize;
  if (png.size() < kTail) return "";
  const absl::string_view sealed = png.substr(0, png.size() - kTail);
  if (png.substr(sealed.size(), kSealSize) != SealOf(sealed)) return "";
  const size_t type = sealed.rfind(kLabelType);
  return type == absl::string_view::npos ? "" : sealed.substr(type + kLabelType.size());
}

}  // namespace retake
