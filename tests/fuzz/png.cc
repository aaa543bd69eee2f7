#include "image/png.h"

#include <boost/crc.hpp>
#include <boost/endian/conversion.hpp>

#include "tests/fuzz/input.h"

namespace retake {
namespace {

// A stranger can compute checksums, which a fuzzer would never find.
std::string WithValidChecksums(std::string png) {
  for (size_t offset = 8; offset + 12 <= png.size();) {
    auto* chunk = reinterpret_cast<unsigned char*>(&png[offset]);
    const size_t length = boost::endian::load_big_u32(chunk);
    if (length > png.size() - offset - 12) break;
    boost::crc_32_type checksum;
    checksum.process_bytes(chunk + 4, length + 4);
    boost::endian::store_big_u32(chunk + 8 + length, checksum.checksum());
    offset += length + 12;
  }
  return png;
}

}  // namespace

void FuzzPng(absl::string_view input) {
  InspectPng(input).IgnoreError();
  const std::string png = WithValidChecksums(std::string(input));
  const absl::StatusOr<cv::Size> size = InspectPng(png);
  // Larger pictures reach no other code.
  if (size.ok() && size->area() < 1'000'000) DecodePng(png).IgnoreError();
}

}  // namespace retake

FUZZ_WITH(retake::FuzzPng)
