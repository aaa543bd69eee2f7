#include "image/recompress.h"

#include <string>

#include <gmock/gmock.h>
#include <opencv2/core.hpp>

#include "image/png.h"

namespace retake {
namespace {

// A row of random colours, repeated.
Image Stripes(int colors, uint8_t alpha) {
  Image row(1, colors);
  cv::RNG(colors).fill(row, cv::RNG::UNIFORM, cv::Scalar(0, 0, 0, alpha), cv::Scalar(256, 256, 256, alpha + 1));
  return cv::repeat(row, 40, 3);
}

TEST(RecompressPng, KeepsEveryPixel) {
  for (const Image& image : {Stripes(1, 255), Stripes(256, 255), Stripes(257, 255), Stripes(9, 100), Stripes(9, 0)}) {
    const absl::StatusOr<std::string> packed = RecompressPng(*EncodePng(image), "taken");
    ASSERT_TRUE(packed.ok()) << packed.status();
    EXPECT_EQ(cv::norm(*DecodePng(*packed), image, cv::NORM_INF), 0);
    EXPECT_EQ(LabelOfPng(*packed), "taken");
  }
}

TEST(LabelOfPng, IsLostWithAnyChangeBeforeIt) {
  const std::string plain = *EncodePng(Stripes(20, 255));
  const std::string packed = *RecompressPng(plain, "taken");
  for (size_t at = 0; at < packed.find("taken") + 5; ++at) {
    std::string edited = packed;
    edited[at] = static_cast<char>(edited[at] ^ 1);
    EXPECT_EQ(LabelOfPng(edited), "") << at;
    EXPECT_EQ(LabelOfPng(packed.substr(0, at)), "") << at;
  }
  EXPECT_EQ(LabelOfPng(plain), "");
}

}  // namespace
}  // namespace retake
