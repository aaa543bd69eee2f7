#include "image/rgb_rows.h"

#include <array>
#include <span>
#include <utility>
#include <vector>

#include <isa-l/igzip_lib.h>
#include <opencv2/imgproc.hpp>
#include <spng.h>

#include "image/quad.h"

namespace retake {
namespace {

Levels LevelsAt(const uint8_t& first) { return WidenedLevels(LoadOne(&first)); }

// Sums wrap at 256. Taken byte by byte, they need no mask after them.
Levels Plus(Levels a, Levels b) { return std::bit_cast<Levels>(std::bit_cast<Quad>(a) + std::bit_cast<Quad>(b)); }
Levels Minus(Levels a, Levels b) { return std::bit_cast<Levels>(std::bit_cast<Quad>(a) - std::bit_cast<Quad>(b)); }

// Adds whichever neighbour is nearest to left + above - corner. In a photograph, a branch could not predict that.
//
// That is the corner if it lies in the middle third between the other two, and otherwise the one farther from it. Each
// pixel waits for `left`, so few steps follow from it.
Levels PlusPaeth(Levels filtered, Levels left, Levels above, Levels corner) {
  const Levels low = left < above ? left : above;
  const Levels high = left > above ? left : above;
  // The middle third, stretched over the whole span.
  const Levels stretched = 3 * corner - above - left;
  const Levels to_high = ~(stretched > low) & Minus(high, corner);
  const Levels to_low = ~(stretched < high) & Minus(low, corner);
  return Plus(Plus(filtered, corner), to_high | to_low);
}

// A whole number of pixels, of either size.
constexpr size_t kRun = 48;

// Whether a run under the Paeth filter equals the one above it, as most of a screenshot does. Once a pixel equals the
// one above, the next is predicted from above too.
template <size_t kChannels>
bool RepeatsAbove(const uint8_t* filtered, const uint8_t* above) {
  static constexpr std::array<uint8_t, kRun> kZeros{};
  return std::memcmp(filtered - kChannels, above - kChannels, kChannels) == 0 &&
         std::memcmp(filtered, kZeros.data(), kRun) == 0;
}

// Undoes a row's filter (PNG, section 9). Both rows start with a pixel of zeros.
template <size_t kChannels>
bool Unfilter(int filter, std::span<uint8_t> row, std::span<const uint8_t> above) {
  const auto add = [row](auto restore, size_t first, size_t end) {
    // The pixel to the left stays in a register: reading it back would wait for its store.
    Levels left = LevelsAt(row[first - kChannels]);
    for (size_t pixel = first; pixel < end; pixel += kChannels) {
      left = restore(LevelsAt(row[pixel]), left, pixel);
      for (size_t channel = 0; channel < kChannels; ++channel) row[pixel + channel] = left[channel];
    }
  };
  const auto mean = [above](Levels filtered, Levels left, size_t pixel) {
    return Plus(filtered, (left + LevelsAt(above[pixel])) >> 1);
  };
  const auto nearest = [above](Levels filtered, Levels left, size_t pixel) {
    return PlusPaeth(filtered, left, LevelsAt(above[pixel]), LevelsAt(above[pixel - kChannels]));
  };
  switch (filter) {
    case SPNG_FILTER_NONE:
      return true;
    case SPNG_FILTER_SUB:
      add([](Levels filtered, Levels left, size_t) { return Plus(filtered, left); }, kChannels, row.size());
      return true;
    case SPNG_FILTER_UP:
      for (size_t i = 0; i < row.size(); ++i) row[i] += above[i];
      return true;
    case SPNG_FILTER_AVERAGE:
      add(mean, kChannels, row.size());
      return true;
    case SPNG_FILTER_PAETH:
      for (size_t first = kChannels; first < row.size(); first += kRun) {
        if (first + kRun <= row.size() && RepeatsAbove<kChannels>(&row[first], &above[first])) {
          std::memcpy(&row[first], &above[first], kRun);
        } else {
          add(nearest, first, std::min(first + kRun, row.size()));
        }
      }
      return true;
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
  const size_t length = (image.cols + size_t{1}) * channels;
  // LevelsAt reads past the last pixel.
  std::vector<uint8_t> rows(2 * length + sizeof(Pixel));
  std::span row(rows.data(), length);
  std::span above(rows.data() + length, length);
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
    std::swap(row, above);
  }
  return true;
}

}  // namespace retake
