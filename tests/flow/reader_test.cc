#include "flow/reader.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>

#include "check/find.h"
#include "flow/writer.h"
#include "tests/support/support.h"

namespace retake {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::StartsWith;

std::string WithStep(absl::string_view step) { return absl::StrCat("steps:\n  - launch: /\n  - ", step, "\n"); }

std::string Meaning(absl::string_view step) {
  return Must(ParseFlow(WithStep(step), "flow.yaml")).steps.at(1).action.ShortDebugString();
}

std::string Complaint(absl::string_view text) { return std::string(ParseFlow(text, "flow.yaml").status().message()); }

TEST(FlowReader, TakesEverySpellingOfAPoint) {
  for (const char* step :
       {"click: 450,300", "click: 450, 300", "click: [450,300]", "click: '(450, 300)'", "click: 450 300",
        "click: 450px, 300px", "click: {x: 450, y: 300}", "click: {at: 450,300}", "{click: 450,300}", "CLICK: 450;300",
        "{action: Click, coordinate: '450,300', url: null, text: ''}", "{action: click, coordinate: {x: 450, y: 300}}",
        "{action: click, coordinate: '225,150@512x360'}", "click:\n    at: 450,300"}) {
    EXPECT_EQ(Meaning(step), "click { target { point { x: 450 y: 300 } } }") << step;
  }
}

TEST(FlowReader, ReadsEachAction) {
  const std::pair<const char*, const char*> cases[] = {
      {"click: '#buy'", R"(click { target { selector: "#buy" } })"},
      {"Right-Click: {text: Buy now}", R"(click { target { text: "Buy now" } button: BUTTON_RIGHT })"},
      {"doubleClick: {selector: p, modifiers: Shift}",
       R"(click { target { selector: "p" } count: 2 modifiers: "Shift" })"},
      {"type: 007", R"(type { text: "007" })"},
      {"type: no", R"(type { text: "no" })"},
      {"type: 1.10", R"(type { text: "1.10" })"},
      {"fill: {selector: a, text: b}", R"(fill { target { selector: "a" } text: "b" })"},
      {"fill: {text: Email, value: b}", R"(fill { target { text: "Email" } text: "b" })"},
      {"press: [Control, a]", R"(press { key: "Control+a" })"},
      {"{action: press, text: Enter}", R"(press { key: "Enter" })"},
      {"drag: {from: 10,10, to: {text: Bin}}", R"(drag { from { point { x: 10 y: 10 } } to { text: "Bin" } })"},
      {"Scroll Down", "scroll_down { }"},
      {"scroll_up: 80px", "scroll_up { distance: 80 }"},
      {"scroll_to: 0,900", "scroll_to { position { y: 900 } }"},
      {"wheel: {delta_y: -40}", "wheel { delta_y: -40 }"},
      {"wait: 1.5 Seconds", "wait { duration_ms: 1500 }"},
      {"wait: {duration_ms: 20}", "wait { duration_ms: 20 }"},
      {"wait_for: {text: Done, timeout: 20s}", R"(wait_for { target { text: "Done" } limit_ms: 20000 })"},
      {"{action: resize, size: '800,600'}", "resize { viewport { width: 800 height: 600 } }"},
      {"screenshot: full_page", "screenshot { full_page: true }"},
      {"{action: launch, url: /a, width: 900, height: 600}",
       R"(launch { url: "/a" settings { viewport { width: 900 height: 600 } } })"},
      {"reload:\n    settling: off\n    dialogs: dismiss\n    timeout: 2s",
       "reload { } settling { disabled: true } dialogs { dismiss: true } timeout_ms: 2000"},
  };
  for (const auto& [step, meaning] : cases) EXPECT_EQ(Meaning(step), meaning) << step;
}

TEST(FlowReader, NamesTheLineAndTheCause) {
  const std::pair<const char*, const char*> cases[] = {
      {"clik: 1,1", "did you mean click?"},
      {"click 1,1", "write a colon"},
      {"click: 450", R"(expected a point such as 450,300, {selector: ...} or {text: ...}, not "450")"},
      {"click: 1,2,3", "expected a point"},
      {"click: nan,1", "expected a point"},
      {"click: Buy now", "{text: ...}"},
      {"click: #buy", "needs quotes"},
      {"click: 2000,10", "viewport"},
      {"click: {selecter: a}", "did you mean selector?"},
      {"click: {selector: a, text: b}", "this is a second"},
      {"{click: '1,1', type: a}", "second action"},
      {"type:", "found nothing"},
      {"type: null", "unless it is in quotes"},
      {"type: !important", "needs quotes"},
      {"type: \"open\n  - back", "quoted scalar"},
      {"type: caf\xE9 au lait", "not UTF-8"},
      {"type: {text: a, text: b}", "given twice"},
      {"wait: 1500", "with its unit"},
      {"wait: 1,5s", "with its unit"},
      {"back: 2", "expected no value"},
      {"upload: absent.txt", "absent.txt: No such file"},
      {"{back: , color_limit: 300}", "from 0 to 255"},
  };
  for (const auto& [step, cause] : cases) {
    EXPECT_THAT(Complaint(WithStep(step)), AllOf(StartsWith("flow.yaml:3: "), HasSubstr(cause))) << step;
  }
  EXPECT_EQ(Complaint("steps:\n  - back\n"), "flow.yaml:2: a flow begins with launch");
  EXPECT_EQ(Complaint(WithStep("close\n  - back")), "flow.yaml:4: only launch can follow close");
  EXPECT_EQ(Complaint("\nviewprt: 1x1\n" + WithStep("back")),
            R"(flow.yaml:2: unknown key "viewprt"; did you mean viewport?)");
  EXPECT_THAT(Complaint("\nscale_factor: 90\n" + WithStep("back")), StartsWith("flow.yaml:2: "));
  EXPECT_THAT(Complaint("time: 01/02/2024\n" + WithStep("back")), HasSubstr("such as 2025-03-14T09:30:00Z"));
  EXPECT_THAT(Complaint("viewports: [900x600, 300x600]\n" + WithStep("click: 400,10")), StartsWith("flow.yaml:4: "));
  EXPECT_THAT(Complaint(WithStep("back") + "---\n" + WithStep("back")), HasSubstr("second document"));
  EXPECT_THAT(Complaint(""), StartsWith("flow.yaml:1: a flow is a map"));
}

TEST(FlowReader, ReadsFilesAsTheyAreSaved) {
  const std::string clean = "viewport: 800x600\nsteps:\n  - launch: /\n  - type: |\n      é\n";
  const std::string expected = FlowToYaml(Must(ParseFlow(clean, "flow.yaml")));
  std::string utf16 = "\xFF\xFE";
  for (const char c : absl::StrReplaceAll(clean, {{"é", "\xE9"}})) utf16 += {c, '\0'};
  for (const std::string& saved :
       {"\uFEFF" + clean, absl::StrReplaceAll(clean, {{"\n", "\r\n"}}), "---\n" + clean + "...\n", utf16,
        std::string("{\n\t\"viewport\":[800,600],\n\t\"steps\":[{\"launch\":\"\\/\"},{\"type\":\"\\u00e9\\n\"}]}")}) {
    EXPECT_EQ(FlowToYaml(Must(ParseFlow(saved, "flow.yaml"))), expected) << saved;
  }
  const Flow json =
      Must(ParseFlow(R"({"steps": [{"launch": "/"}, {"type": "\ud83d\ude00 \\ud83d\\ude00"}]})", "f.json"));
  EXPECT_EQ(json.steps[1].action.type().text(), R"(😀 \ud83d\ude00)");
}

TEST(FlowReader, SharesStepsThroughAnchors) {
  const Flow flow =
      Must(ParseFlow("x-open: &open [launch: /, back]\nx-quiet: &quiet {compare: false}\n"
                     "steps:\n  - *open\n  - {<<: *quiet, action: reload}\n",
                     "flow.yaml"));
  ASSERT_EQ(flow.steps.size(), 3);
  EXPECT_EQ(flow.steps[2].pictures.compare, false);
}

TEST(FlowReader, RefusesWhatPassesItsLimits) {
  EXPECT_THAT(Complaint(std::string(100'000, '[')), HasSubstr("nested more than 32 deep"));
  std::string bomb = "x-0: &a0 " + std::string(1 << 20, 'x') + "\n";
  for (int i = 1; i < 10; ++i) {
    absl::StrAppend(&bomb, "x-", i, ": &a", i,
                    absl::StrReplaceAll(" [@, @, @, @]\n", {{"@", absl::StrCat("*a", i - 1)}}));
  }
  EXPECT_THAT(Complaint(bomb), HasSubstr("expands past the limit"));
  const Scratch folder;
  EXPECT_THAT(ReadFlow(folder.Write("big.yaml", std::string(kMaxFlowSize + 1, '#'))),
              FailsWith(absl::StatusCode::kResourceExhausted, "16 MiB"));
}

TEST(FlowReader, TakesTheNearestDefaults) {
  const Scratch folder;
  folder.Write("retake.yaml", "locale: fr-FR\n");
  folder.Write("project/.git/HEAD", "");
  folder.Write("project/site/index.html", "");
  folder.Write("project/retake.yaml", "serve: site\nviewports: [800x600]\nignore_logs: far\ntime_zone: Asia/Tokyo\n");
  folder.Write("project/a/retake.yaml", "viewport: 640x480\nignore_logs: [near]\n");

  const Flow flow = Must(ReadFlow(folder.Write("project/a/one.yaml", "time_zone: null\n" + WithStep("back"))));
  EXPECT_EQ(flow.serve, folder / "project/site");
  EXPECT_EQ(flow.settings.ShortDebugString(), "viewport { width: 640 height: 480 }");
  EXPECT_THAT(flow.viewports, testing::IsEmpty());
  EXPECT_THAT(flow.ignored_logs, ElementsAre("near", "far"));
  EXPECT_EQ(Must(ReadFlow(folder.Write("project/a/two.yaml", "run: vite\n" + WithStep("back")))).serve, "");

  folder.Write("project/a/retake.yaml", "\nsteps: []\n");
  EXPECT_THAT(ReadFlow(folder / "project/a/one.yaml"),
              FailsWith(absl::StatusCode::kInvalidArgument, "a/retake.yaml:2: "));
}

TEST(FindFlows, PassesOverOtherYamlButNotABrokenFlow) {
  const Scratch folder;
  folder.Write("retake.yaml", "viewport: 800x600\n");
  folder.Write("ci.yml", "jobs:\n  test:\n    steps: []\n");
  folder.Write("template.yaml", "{{ if }\n");
  folder.Write("node_modules/x.yaml", WithStep("back"));
  folder.Write("b/good.YML", WithStep("back"));
  folder.Write("broken.yaml", WithStep("type: 'open"));
  EXPECT_THAT(Must(FindFlows({folder.path(), folder / "b/../broken.yaml"})),
              ElementsAre(folder / "b/good.YML", folder / "broken.yaml"));
  EXPECT_THAT(FindFlows({folder / "absent"}), FailsWith(absl::StatusCode::kNotFound, "absent"));
}

}  // namespace
}  // namespace retake
