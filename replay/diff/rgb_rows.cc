#include "replay/diff/rgb_rows.h"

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

// Undoes a row's filter (PNG, section 9). Both rows start with a pixel of zeros, `step` bytes long.
bool Unfilter(int filter, std::span<uint8_t> row, std::span<const uint8_t> above, size_t step) {
  const auto add = [&](auto prediction) {
    for (size_t i = step; i < row.size(); ++i) row[i] += prediction(i);
    return true;
  };
  switch (filter) {
    case SPNG_FILTER_NONE:
      return true;
    case SPNG_FILTER_SUB:
      return add([&](size_t i) { return row[i - step]; });
    case SPNG_FILTER_UP:
      return add([&](size_t i) { return above[i]; });
    case SPNG_FILTER_AVERAGE:
      return add([&](size_t i) { return (row[i - step] + above[i]) / 2; });
    case SPNG_FILTER_PAETH:
      return add([&](size_t i) { return Paeth(row[i - step], above[i], above[i - step]); });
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

  std::vector<uint8_t> row((image.cols + size_t{1}) * channels);
  std::vector<uint8_t> above(row.size());
  for (int y = 0; y < image.rows; ++y) {
    // The filter's number comes just before the pixels.
    uint8_t& filter = row[channels - 1];
    inflater.next_out = &filter;
    inflater.avail_out = 1 + image.cols * channels;
    if (isal_inflate(&inflater) != ISAL_DECOMP_OK || inflater.avail_out != 0) return false;
    if (!Unfilter(std::exchange(filter, 0), row, above, channels)) return false;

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
