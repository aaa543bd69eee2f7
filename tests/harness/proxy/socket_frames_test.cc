#include "harness/proxy/socket_frames.h"

#include <absl/strings/escaping.h>
#include <gtest/gtest.h>

namespace retake {
namespace {

// The payloads of the messages in these bytes, which arrive one at a time.
std::vector<std::string> PayloadsOf(absl::string_view hex, bool deflates = false) {
  SocketReader reader(deflates);
  std::vector<std::string> payloads;
  for (const char byte : absl::HexStringToBytes(hex)) {
    reader.Add({&byte, 1});
    const auto next = reader.Next();
    if (!next.ok()) return {"breach"};
    if (*next) payloads.push_back((*next)->payload);
  }
  return payloads;
}

using Payloads = std::vector<std::string>;

// The examples are those of RFC 6455, sections 1.3 and 5.7, and RFC 7692, section 7.2.3.
TEST(SocketFrames, AcceptsAKey) { EXPECT_EQ(SocketAccept("dGhlIHNhbXBsZSBub25jZQ=="), "s3pPLMBiTxaQ9kYGzzhZRbK+xOo="); }

TEST(SocketFrames, ReadsMaskedAndFragmentedMessages) {
  EXPECT_EQ(PayloadsOf("818537fa213d7f9f4d5158"), Payloads{"Hello"});
  EXPECT_EQ(PayloadsOf("010348656c89012180026c6f"), (Payloads{"!", "Hello"}));
}

TEST(SocketFrames, InflatesWithTheWindowOfEarlierMessages) {
  EXPECT_EQ(PayloadsOf("c107f248cdc9c90700c105f200110000", /*deflates=*/true), (Payloads{"Hello", "Hello"}));
}

TEST(SocketFrames, RefusesWhatBreaksTheProtocol) {
  for (const char* hex : {"c107f248cdc9c90700", "8300", "8000", "0900", "827f7fffffffffffffff"})
    EXPECT_EQ(PayloadsOf(hex), Payloads{"breach"}) << hex;
}

TEST(SocketFrames, WritesEachSizeOfLength) {
  for (const auto& [size, head] : {std::pair(5, "8205"), {256, "827e0100"}, {65536, "827f0000000000010000"}}) {
    const std::string payload(size, 'x');
    EXPECT_EQ(SocketFrame({SocketMessage::kBinary, payload}), absl::HexStringToBytes(head) + payload);
  }
}

}  // namespace
}  // namespace retake
