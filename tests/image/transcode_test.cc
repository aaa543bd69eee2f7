#include "image/transcode.h"

#include <webp/decode.h>

#include "tests/compare/drawing.h"

namespace retake::compare {
namespace {

TEST(Transcode, LeavesAPngThatNeedsNothing) {
  const std::string png = Contents("tests/compare/rendered/base.plain.png");
  EXPECT_EQ(Must(Transcode(png, {.width = 1024})).data, png);
}

TEST(Transcode, ScalesByAveraging) {
  Image stripes = Blank(40, 20);
  for (int x = 0; x < stripes.cols; x += 2) stripes.col(x) = cv::Scalar(55, 55, 55, 255);
  const Image half = Must(DecodePng(Must(Transcode(Must(EncodePng(stripes)), {.width = 20})).data));
  EXPECT_EQ(half.size(), cv::Size(20, 10));
  EXPECT_EQ(half(5, 5), Pixel(155, 155, 155, 255));
}

TEST(Transcode, MakesAWebpOfTheSameColours) {
  const EncodedImage webp =
      Must(Transcode(Must(EncodePng(Image(16, 16, Pixel(kBlue)))), {.format = ImageFormat::kWebp}));
  Image decoded(16, 16);
  ASSERT_NE(
      WebPDecodeRGBAInto(reinterpret_cast<const uint8_t*>(webp.data.data()), webp.data.size(), decoded.data, 1024, 64),
      nullptr);
  EXPECT_EQ(webp.mime_type, "image/webp");
  EXPECT_LE(Distance(decoded(8, 8), Pixel(kBlue)), 4);
}

TEST(Transcode, RefusesWhatItCannotMake) {
  const std::string tall = Must(EncodePng(Blank(2, 17'000)));
  constexpr auto kInvalid = absl::StatusCode::kInvalidArgument;
  EXPECT_THAT(Transcode(tall, {.format = ImageFormat::kWebp}), FailsWith(kInvalid, "16383"));
  EXPECT_THAT(Transcode(tall, {.quality = 0}), FailsWith(kInvalid, "quality"));
  EXPECT_THAT(Transcode(tall, {.width = 100'000}), FailsWith(kInvalid, "cannot scale"));
}

}  // namespace
}  // namespace retake::compare
