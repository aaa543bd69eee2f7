#include "harness/actions/browser_action.h"

#include "harness/actions/table.h"
#include "recorder/describe.h"
#include "tests/support/support.h"

namespace retake {
namespace {

absl::StatusOr<v1::Action> Parse(absl::string_view call) {
  return ParseBrowserAction(call, Must(SizeFromText("1024x720")));
}
std::string Read(absl::string_view call) { return Describe(Must(Parse(call))); }
std::string Typed(absl::string_view call) { return Must(Parse(call)).type().text(); }
auto Refused(const char* text) { return FailsWith(absl::StatusCode::kInvalidArgument, text); }

TEST(BrowserAction, EverySpellingOfAClickIsTheSame) {
  for (const char* call : {
           R"(<browser_action action="click" coordinate="40,80"/>)",
           R"(I will click. <browser_action coordinate = '40, 80' action='CLICK' ></browser_action> Then see.)",
           R"(<browser_action action=click coordinate=40,80/>)",
           R"(<browser_action action="click" coordinate="40,80">)",
           R"(<browser_action action="click"><coordinate>40,80</coordinate></browser_action>)",
           ("Using the `<browser_action>` tool:\n<browser_action>\n<action>click</action>\n"
            "<coordinate>\n(40.0, 80)\n</coordinate>\n"
            "<task_progress>- [ ] <coordinate>1,1</coordinate></task_progress>\n</browser_action>"),
           R"({"action":"click","coordinate":"40,80","url":null})",
           R"({"action":"click","coordinate":"20,40@512x360"})",
           R"({"action":"click","coordinate":"20,40 @ 512,360"})",
           R"({"action":"click","coordinate":{"x":40,"y":80.0}})",
           R"({"action":"click","coordinate":[40,80]})",
           R"({"type":"tool_use","name":"browser_action","input":{"action":"click","coordinate":"40,80"}})",
           R"({"function":{"name":"browser_action","arguments":"{\"action\":\"click\",\"coordinate\":\"40,80\"}"}})",
       }) {
    EXPECT_EQ(Read(call), "click 40,80") << call;
  }
}

TEST(BrowserAction, AScaledPointStaysInTheViewport) {
  EXPECT_EQ(Read(R"({"action":"hover","coordinate":"4095,2879@4096x2880"})"), "hover 1023,719");
}

TEST(BrowserAction, TextIsNotXml) {
  EXPECT_EQ(Typed(R"(<browser_action action="type"><![CDATA[ a < b </browser_action> ]]></browser_action>)"),
            " a < b </browser_action> ");
  EXPECT_EQ(Typed(R"(<browser_action action="type" text="lost"><b>&amp;</b></browser_action>)"), "<b>&amp;</b>");
  EXPECT_EQ(Typed(R"(<browser_action action="type" text="a > b"/>)"), "a > b");
  EXPECT_EQ(Typed("<browser_action><action>type</action><text>1 < 2 <url>x</url></text></browser_action>"),
            "1 < 2 <url>x</url>");
  EXPECT_EQ(Typed(R"({"action":"type","text":" 007\n"})"), " 007\n");
  EXPECT_EQ(Read("<browser_action action=launch url=http://localhost/?a=1&b=2 />"), "launch http://localhost/?a=1&b=2");
}

TEST(BrowserAction, ReadsSizesAndKeys) {
  const v1::Action launch =
      Must(Parse(R"(<browser_action action="launch" url="localhost" width="800" height="500"/>)"));
  EXPECT_EQ(launch.launch().settings().viewport().ShortDebugString(), "width: 800 height: 500");
  EXPECT_FALSE(Must(Parse(R"({"action":"launch","url":"localhost"})")).launch().has_settings());
  EXPECT_EQ(Read(R"({"action":"resize","size":{"width":640,"height":480}})"), "resize 640x480");
  EXPECT_EQ(Read("<browser_action><action>resize</action><size>640,480</size></browser_action>"), "resize 640x480");
  EXPECT_EQ(Read(R"({"action":"press","text":"Cmd+K"})"), "press Cmd+K");
}

TEST(BrowserAction, SaysWhatIsWrong) {
  EXPECT_THAT(Parse("click there"), Refused("found no call"));
  EXPECT_THAT(Parse("<browser_action action=close/><browser_action action=close/>"), Refused("found 2 calls"));
  EXPECT_THAT(Parse("<browser_action action=fly/>"), Refused("unknown action \"fly\""));
  EXPECT_THAT(Parse("<browser_action action=click/>"), Refused("click needs a coordinate"));
  EXPECT_THAT(Parse("<browser_action action=click coordinate=nan,3/>"), Refused("not \"nan,3\""));
  EXPECT_THAT(Parse("<browser_action action=click coordinate=1,3@0x0/>"), Refused("0x0 is not a size"));
  EXPECT_THAT(Parse("<browser_action action=launch/>"), Refused("launch needs a url"));
  EXPECT_THAT(Parse("<browser_action action=type>half of the te"), Refused("cut short"));
  EXPECT_THAT(Parse("<browser_action><action>type</action><text>hal"), Refused("cut short"));
  EXPECT_THAT(Parse("<browser_action action=\"close/>"), Refused("does not end"));
  EXPECT_THAT(Parse(R"({"name":"read_file","input":{}})"), Refused("a call to read_file"));
  EXPECT_THAT(Parse(R"({"action":)"), Refused("malformed JSON"));
}

TEST(BrowserAction, TheTextOfAnExpectIsWhatItExpects) {
  const auto meaning = [](absl::string_view call) { return Must(ParseBrowserAction(call, {})).ShortDebugString(); };
  EXPECT_EQ(meaning(R"({"action": "expect", "selector": "p", "text": "Saved *", "checked": false})"),
            R"(expect { target { selector: "p" } has_text: "Saved *" checked: false })");
  EXPECT_EQ(meaning(R"({"action": "expect", "request": "POST /a", "json": {"id": 1}, "count": 0})"),
            R"(expect { request: "POST /a" json: "{\"id\":1}" count: 0 })");
}

}  // namespace
}  // namespace retake
