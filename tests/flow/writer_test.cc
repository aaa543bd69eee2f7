#include "flow/writer.h"

#include <array>
#include <random>

#include "flow/reader.h"
#include "tests/support/support.h"

namespace retake {
namespace {

TEST(FlowWriter, WritesWhatAPersonWould) {
  constexpr absl::string_view kText = R"(serve: site
viewport: 800x600
scale_factor: 1.5
clock: real
time: 2025-03-14T09:30:00.25Z
storage_state: {cookies: [{name: a, value: "1", domain: example.com, expires: -1, http_only: true}]}
headers: [{name: X-Team, value: blue}]
settling: {quiet: 0s}
seed: fresh
color_schemes: [light, dark]
mask: [".clock", "1,2,30,40"]
ignore_logs: ["*analytics*"]
tape: ["/api/*"]
steps:
  - launch: /index.html
  - click: 450,300.5
    name: open cart
    area_limit: 4
  - click: {selector: "#buy", offset: "1,2", button: right, modifiers: [Shift]}
  - hover: {text: Buy now}
  - type: "hello\n"
  - type: {env: PASSWORD}
  - fill: {text: Email, value: ""}
  - press: Control+a
  - drag: {from: "10,10", to: {selector: li}, via: ["5,5"]}
  - wheel: {at: "1,1", delta_y: -3}
  - scroll_down
  - scroll_up:
    compare: false
  - scroll_to: 0,0
  - wait: 1500ms
  - wait_for: {text: Done, hidden: true, limit: 2s}
    timeout_ms: 9s
  - upload: {selector: input, files: [{name: a.txt, content: hi}, {name: b.bin, base64: /w==}]}
  - resize: 400x300
  - screenshot: {full_page: true}
  - navigate: "http://localhost:3000/?a=1"
    dialogs: {dismiss: true}
  - launch: {url: /, locale: de-DE}
  - close
)";
  const Scratch folder;
  folder.Write("site/index.html", "");
  EXPECT_EQ(FlowToYaml(Must(ParseFlow(kText, folder / "flow.yaml")), folder.path()), kText);
}

TEST(FlowWriter, AnyTextReadsBackAsItself) {
  constexpr std::array kPieces = {"a",  "null", "no", " ",  ":",  "#",    "\n",     "\r",     "\t",     "\\",
                                  "\"", "'",    ",",  "-",  "{",  "]",    "*",      "&",      "!",      "~",
                                  "0",  "/",    "é",  "😀", "\1", "\x7F", "\u0085", "\u2028", "\uFEFF", "- close"};
  std::mt19937 random(1);
  for (int round = 0; round < 2000; ++round) {
    std::string text;
    for (size_t count = 1 + random() % 4; count > 0; --count) text += kPieces[random() % kPieces.size()];
    Flow flow{.comment = text, .steps = {{}, {.name = text, .comment = text}, {}}};
    flow.steps[0].action.mutable_launch()->set_url("/");
    flow.steps[1].action.mutable_type()->set_text(text);
    flow.steps[2].action.mutable_fill()->set_text(text);
    flow.steps[2].action.mutable_fill()->mutable_target()->set_selector("input");

    const std::string yaml = FlowToYaml(flow);
    SCOPED_TRACE(yaml);
    const Flow read = Must(ParseFlow(yaml, "flow.yaml"));
    ASSERT_EQ(read.steps.size(), 3);
    ASSERT_EQ(read.steps[1].name, text);
    ASSERT_EQ(read.steps[1].action.type().text(), text);
    ASSERT_EQ(read.steps[2].action.fill().text(), text);
  }
}

}  // namespace
}  // namespace retake
