#include "harness/page/blank_picture.h"

#include <cstdlib>
#include <memory>

#include <spng.h>

namespace retake {

std::string BlankPicture(uint32_t width, uint32_t height) {
  const std::unique_ptr<spng_ctx, decltype(&spng_ctx_free)> encoder(spng_ctx_new(SPNG_CTX_ENCODER), spng_ctx_free);
  spng_ihdr header{.width = width, .height = height, .bit_depth = 8, .color_type = SPNG_COLOR_TYPE_GRAYSCALE};
  spng_set_option(encoder.get(), SPNG_ENCODE_TO_BUFFER, 1);
  spng_set_ihdr(encoder.get(), &header);
  const std::string pixels(size_t{width} * height, '\xFF');
  spng_encode_image(encoder.get(), pixels.data(), pixels.size(), SPNG_FMT_PNG, SPNG_ENCODE_FINALIZE);
  size_t size = 0;
  int error = 0;
  const std::unique_ptr<void, decltype(&std::free)> png(spng_get_png_buffer(encoder.get(), &size, &error), std::free);
  return png ? std::string(static_cast<const char*>(png.get()), size) : "";
}

}  // namespace retake
