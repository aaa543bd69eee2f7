#include "harness/proxy/routes.h"

#include <gtest/gtest.h>

namespace retake {
namespace {

TEST(Routes, KnowsWhichAddressesArePublic) {
  const Routes routes({"--ip-address-space-overrides=127.0.0.1:81=public,203.0.113.0/24=local"});
  for (const char* address : {"127.0.0.1", "0.0.0.0", "10.1.2.3", "172.31.0.1", "169.254.0.1", "::1", "fd00::1",
                              "::ffff:192.168.0.1", "203.0.113.9"})
    EXPECT_FALSE(routes.IsPublic(address, 80)) << address;
  for (const char* address : {"172.32.0.1", "198.51.100.1", "2a00::1"})
    EXPECT_TRUE(routes.IsPublic(address, 80)) << address;
  EXPECT_TRUE(routes.IsPublic("127.0.0.1", 81));
}

TEST(Routes, ChoosesAProxyAsChromiumDoes) {
  const Routes routes(
      {"--proxy-server=http=one.test:1;https=socks5://two.test:2", "--proxy-bypass-list=.near.test;10.0.0.0/8"});
  EXPECT_EQ(routes.ProxyFor("http", "shop.test", "80"), "http://one.test:1");
  EXPECT_EQ(Routes({"--proxy-server=one.test"}).ProxyFor("http", "shop.test", "80"), "http://one.test:80");
  EXPECT_EQ(Routes({"--proxy-server=socks=one.test:9"}).ProxyFor("http", "shop.test", "80"), "socks4://one.test:9");
  EXPECT_EQ(routes.ProxyFor("https", "shop.test", "443"), "socks5h://two.test:2");
  for (const char* host : {"a.near.test", "10.0.0.1", "localhost", "[::1]"})
    EXPECT_EQ(routes.ProxyFor("http", host, "80"), "") << host;
}

TEST(Routes, MapsHosts) {
  const Routes routes({"--host-resolver-rules=MAP shop.test 127.0.0.1:8000, MAP * ~NOTFOUND, EXCLUDE localhost"});
  EXPECT_EQ(routes.Mapped("shop.test", "80"), "127.0.0.1:8000");
  EXPECT_EQ(routes.Mapped("other.test", "80"), "");
  EXPECT_EQ(routes.Mapped("localhost", "80"), std::nullopt);
}

}  // namespace
}  // namespace retake
