#include "replay/diff/rgb_rows.h"

#include <array>
#include <span>
#include <utility>
#include <vector>

#include <isa-l/igzip_lib.h>
#include <opencv2/imgproc.hpp>
#include <spng.h>

namespace retake::diff {
namespace {

// Whichever neighbour is nearest to left + above - corner.
int Paeth(int left, int above, int corner) {
  // Most of a screenshot is flat.
  if (above == corner) return left;
  const int from_left = std::abs(above - corner);
  const int from_above = std::abs(left - corner);
  const int from_corner = std::abs(left + above - 2 * corner);
  if (from_left <= from_above && from_left <= from_corner) return left;
  return from_above <= from_corner ? above : corner;
}

// Undoes a row's filter (PNG, section 9). Both rows start with a pixel of zeros.
template <size_t kChannels>
bool Unfilter(int filter, std::span<uint8_t> row, std::span<const uint8_t> above) {
  const auto add = [row](auto prediction) {
    // The pixel to the left stays in registers: reading it back would wait for its store.
    std::array<uint8_t, kChannels> left{};
    for (size_t pixel = kChannels; pixel < row.size(); pixel += kChannels) {
#pragma GCC unroll 4
      for (size_t channel = 0; channel < kChannels; ++channel) {
        left[channel] = row[pixel + channel] += prediction(left[channel], pixel + channel);
      }
    }
    return true;
  };
  switch (filter) {
    case SPNG_FILTER_NONE:
      return true;
    case SPNG_FILTER_SUB:
      return add([](int left, size_t) { return left; });
    case SPNG_FILTER_UP:
      for (size_t i = 0; i < row.size(); ++i) row[i] += above[i];
      return true;
    case SPNG_FILTER_AVERAGE:
      return add([above](int left, size_t i) { return (left + above[i]) / 2; });
    case SPNG_FILTER_PAETH:
      return add([above](int left, size_t i) { return Paeth(left, above[i], above[i - kChannels]); });
    default:
      return false;
  }
}

}  // namespace

bool DecodeRgbRows(std::string compressed, int channels, Image& image) {
  inflate_state inflater;
  isal_inflate_init(&inflater);
  inflater.crc_flag = ISAL_ZLIB;
  inflater.next_in = reinterpret_cast<uint8_t*>(compressed.data());
  inflater.avail_in = compressed.size();

  const auto unfilter = channels == Pixel::channels ? Unfilter<4> : Unfilter<3>;
  std::vector<uint8_t> row((image.cols + size_t{1}) * channels);
  std::vector<uint8_t> above(row.size());
  for (int y = 0; y < image.rows; ++y) {
    // The filter's number comes just before the pixels.
    uint8_t& filter = row[channels - 1];
    inflater.next_out = &filter;
    inflater.avail_out = 1 + image.cols * channels;
    if (isal_inflate(&inflater) != ISAL_DECOMP_OK || inflater.avail_out != 0) return false;
    if (!unfilter(std::exchange(filter, 0), row, above)) return false;

    const cv::Mat pixels(1, image.cols, CV_8UC(channels), &row[channels]);
    if (channels == Pixel::channels) {
      pixels.copyTo(image.row(y));
    } else {
      cv::cvtColor(pixels, image.row(y), cv::COLOR_RGB2RGBA);
    }
    row.swap(above);
  }
  return true;
}

}  // namespace retake::diff
