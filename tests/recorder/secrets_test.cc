#include "recorder/secrets.h"

#include <gmock/gmock.h>

#include "recorder/stand_in.h"

namespace retake {
namespace {

using enum Secrets::Place;

Secrets With(absl::string_view secret, bool was_on_page = false) {
  Secrets secrets;
  secrets.SearchPageWith([was_on_page](absl::string_view) { return was_on_page; });
  secrets.Enter(secret);
  return secrets;
}

TEST(StandIn, HasTheShapeOfItsSecret) {
  EXPECT_EQ(MakeStandIn("Tr0ub4dor3", 1), "Secret1xxx");
  EXPECT_EQ(MakeStandIn("Tr0ub4dor&3", 2), "Secret2xxx*");
  EXPECT_EQ(MakeStandIn("abcd", 3), "S3xx");
  EXPECT_EQ(MakeStandIn("1234", 1), "4190");
  EXPECT_EQ(MakeStandIn("5555 5555 5555 4444", 1), "4190 7419 0741 9072");
  EXPECT_EQ(MakeStandIn("ada\tpässwörd🔑", 1), "Sec\txxxxxxxxxx");
}

TEST(StandIn, StandsForAnyTextOnEitherSide) {
  EXPECT_TRUE(EqualButForStandIns("u=ada&p=Secret1x&n=1", "u=ada&p=p%40ss&n=1", {"Secret1x"}));
  EXPECT_TRUE(EqualButForStandIns("p=password", "p=Secret1x", {"Secret1x"}));
  EXPECT_FALSE(EqualButForStandIns("u=ada&p=Secret1x&n=1", "u=ada&p=Secret1x&n=2", {"Secret1x"}));
  EXPECT_FALSE(EqualButForStandIns("n=4", "n=5", {"4"}));
}

TEST(Secrets, ADistinctiveOneIsReplacedEverywhere) {
  const Secrets secrets = With("p@ss w0rd");
  EXPECT_EQ(secrets.Redact("<b>xp@ss w0rd</b> p%40ss+w0rd p&#64;ss w0rd", kReceived),
            "<b>xSecret1x*</b> Secret1x* Secret1x*");
  EXPECT_EQ(secrets.Redact("cEBzcyB3MHJk", kSent), "U2VjcmV0MXgq");
}

TEST(Secrets, AShortOneIsReplacedOnlyAsAValue) {
  const Secrets secrets = With("1234");
  EXPECT_EQ(secrets.Redact(R"({"total":12345,"id":1234})", kReceived), R"({"total":12345,"id":1234})");
  EXPECT_EQ(secrets.Redact(R"({"total":12345,"pin":1234,"1234":"1234"})", kSent),
            R"({"total":12345,"pin":4190,"1234":"4190"})");
  EXPECT_EQ(secrets.Redact("http://a.test:1234/1234?pin=1234&n=12345", kShown),
            "http://a.test:1234/1234?pin=4190&n=12345");
  EXPECT_EQ(secrets.Redact("wrong PIN 1234", kShown), "wrong PIN 4190");
}

TEST(Secrets, OneThatThePageHeldIsReplacedOnlyAsAValue) {
  const Secrets secrets = With("password", /*was_on_page=*/true);
  EXPECT_EQ(secrets.Redact("<input type=password name=\"password\">", kReceived),
            "<input type=password name=\"password\">");
  EXPECT_EQ(secrets.Redact("password=password&next=/password", kSent), "password=Secret1x&next=/password");
  EXPECT_EQ(secrets.Redact("name=\"password\"\r\n\r\npassword\r\n--x", kSent),
            "name=\"password\"\r\n\r\nSecret1x\r\n--x");
  EXPECT_EQ(secrets.Redact("input[type=password]: wrong password", kShown), "input[type=password]: wrong password");
}

TEST(Secrets, PrefixesAreReplacedUntilTheStepEnds) {
  Secrets secrets = With("Tr0ub4dor3");
  for (size_t size = 1; size <= 4; ++size) secrets.NoteTyped(1, size);
  EXPECT_EQ(secrets.Redact("key u", kShown), "key r");
  secrets.EndTyping();
  EXPECT_EQ(secrets.Redact("a=Tr&b=Tr0u&c=Trail", kSent), "a=Se&b=Secr&c=Trail");
  secrets.EndStep();
  EXPECT_EQ(secrets.Redact("a=Tr", kSent), "a=Tr");
}

TEST(Secrets, NoUrlKeepsItsPassword) {
  EXPECT_EQ(WithoutUrlPasswords("see http://ada:p@ss@a.test:80/x:y@z and ws://b.test:1/@c, ftp://ada@c.test"),
            "see http://ada:***@a.test:80/x:y@z and ws://b.test:1/@c, ftp://ada@c.test");
}

}  // namespace
}  // namespace retake
