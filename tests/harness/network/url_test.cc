#include "harness/network/url.h"

#include "tests/support/support.h"

namespace retake {
namespace {

TEST(Url, HasAHostHoweverLooseTheRestIs) {
  for (const char* url :
       {"http://shop.test", "HTTPS://Shop.TEST:8443/", "ws://shop.test:/", "http://shop.test/a|b[0]^?q={\"%\": 1}#a#b",
        "http://shop.test?at=@other.test", "http://shop.test#@other.test", "http://shop.test\\@other.test/",
        "http://other.test:80@shop.test/", "http://a@b:[%|]@shop.test/", "http://shop.test/é b"}) {
    EXPECT_EQ(HostOf(url), "shop.test") << url;
  }
}

TEST(Url, KnowsEachKindOfHost) {
  EXPECT_EQ(HostOf("http://127.0.0.1:80/"), "127.0.0.1");
  EXPECT_EQ(HostOf("http://127.0.0.1.shop.test/"), "127.0.0.1.shop.test");
  EXPECT_EQ(HostOf("http://[::1]:80/"), "::1");
  EXPECT_EQ(HostOf("http://[::FFFF:127.0.0.1]/"), "::ffff:127.0.0.1");
  EXPECT_EQ(HostOf("http://my_app.localhost/"), "my_app.localhost");
  EXPECT_EQ(HostOf("http://bücher.test/"), "bücher.test");
}

TEST(Url, HasNoHostIfThatIsMalformed) {
  for (const char* url :
       {"", "shop.test", "http:shop.test", "http:///shop.test", "http://", "http://[::1", "http://[::1]x/",
        "http://[shop.test]/", "http://shop.test:x/", "http://shop.test:80:80/", "http://a b.shop.test/",
        "http://other.test%2f.shop.test/", "http://other.test\t.shop.test/", "data:,//shop.test"}) {
    EXPECT_EQ(HostOf(url), "") << url;
  }
}

TEST(Url, HasASchemeOnlyAtItsStart) {
  EXPECT_EQ(SchemeOf("View-Source:http://shop.test"), "view-source");
  EXPECT_EQ(SchemeOf("data:text/html,<p>a b"), "data");
  for (const char* url : {"", ":", "shop.test", "/a:b", "a/b:c", "1a:b", " http://shop.test"}) {
    EXPECT_EQ(SchemeOf(url), "") << url;
  }
}

TEST(Url, IsCompletedAsAPersonMeansIt) {
  EXPECT_EQ(CompleteUrl(" localhost:3000/a ", ""), "http://localhost:3000/a");
  EXPECT_EQ(CompleteUrl("/a|b", "https://shop.test:8443/c?d"), "https://shop.test:8443/a|b");
  EXPECT_EQ(CompleteUrl("about:blank", ""), "about:blank");
}

}  // namespace
}  // namespace retake
