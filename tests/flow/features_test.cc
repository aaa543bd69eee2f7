#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>

#include "flow/reader.h"
#include "flow/resolve.h"
#include "flow/stories.h"
#include "flow/writer.h"
#include "harness/actions/settings.h"
#include "tests/support/support.h"

namespace retake {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::StartsWith;

constexpr char kLaunch[] = "steps:\n  - launch: /\n";

v1::Action SecondAction(absl::string_view step) {
  return Must(ParseFlow(absl::StrCat(kLaunch, "  - ", step, "\n"), "flow.yaml")).steps.at(1).action;
}

std::string FaultOf(const absl::StatusOr<Flow>& flow) { return std::string(flow.status().message()); }

TEST(FlowExpect, ReadsEachKind) {
  const std::pair<const char*, const char*> cases[] = {
      {"expect: '#a'", R"(expect { target { selector: "#a" } })"},
      {"expect: {role: status, name: Cart, has_text: 007}",
       R"(expect { target { role: "status" name: "Cart" } has_text: "007" })"},
      {"expect: {text: Buy, visible: no}", R"(expect { target { text: "Buy" } hidden: true })"},
      {"expect: {test_id: a, disabled: true, timeout: 9s}",
       R"(expect { target { test_id: "a" } enabled: false limit_ms: 9000 })"},
      {"expect: {selector: a, attributes: {href: /x, rel: null}}",
       R"(expect { target { selector: "a" } attributes { name: "href" value: "/x" } attributes { name: "rel" } })"},
      {"expect: {request: POST /a, count: 0}", R"(expect { request: "POST /a" count: 0 })"},
      {"offline", "network { offline: true }"},
      {"online", "network { offline: false }"},
      {"latency: 0.3s", "network { latency_ms: 300 }"},
      {"mocks: []", "network { reset: true }"},
      {"{mocks: {request: /a, fail: yes}, offline: off}",
       R"(network { mocks { request: "/a" fail: true } offline: false })"},
  };
  for (const auto& [step, meaning] : cases) EXPECT_EQ(SecondAction(step).ShortDebugString(), meaning) << step;
}

TEST(FlowMocks, JsonKeepsItsTypes) {
  const auto body = [](absl::string_view json) {
    return SecondAction(absl::StrCat("mocks: {request: /a, json: ", json, "}")).network().mocks(0).body();
  };
  EXPECT_EQ(body(R"({a: 1, b: "1", c: 007, d: no, e: True, f: null, g: [1.50, 9007199254740993], "h\"": {}})"),
            R"({"a":1,"b":"1","c":"007","d":"no","e":true,"f":null,"g":[1.50,9007199254740993],"h\"":{}})");
  EXPECT_EQ(body(R"('{"a": 1}')"), R"({"a": 1})");
  EXPECT_EQ(body("down"), R"("down")");
  EXPECT_EQ(body("[]"), "[]");
}

TEST(FlowMistakes, NameTheLineAndTheCause) {
  const std::pair<const char*, const char*> cases[] = {
      {"expect: {has_text: a}", "needs an element, a url"},
      {"expect: {selector: a, url: /}", "give each a step"},
      {"expect: {selector: a, text: b}", "write has_text"},
      {"expect: {url: orders}", "begin it with /"},
      {"expect: {url: /, checked: true}", "said of an element"},
      {"expect: {selector: a, hidden: true, value: b}", "hidden element"},
      {"expect: {request: /a, json: '{a'}", "not valid JSON"},
      {"expect: {selector: a, hastxt: b}", "did you mean has_text?"},
      {"mocks: {request: /a}", "changes nothing"},
      {"mocks: {status: 500}", "needs a request"},
      {"mocks: {request: GET api/a, status: 500}", "no URL can match"},
      {"mocks: {request: /a, status: 99}", "from 200 to 599"},
      {"mocks: {request: /a, status: 204, text: a}", "has no body"},
      {"mocks: {request: /a, status: 500, fail: true}", "only one of them"},
      {"mocks: {request: /a, json: 1, text: a}", "this is a second"},
      {"mocks: {request: /a, body: {a: 1}}", "the key is json"},
      {"mocks: {request: /a, fail: true, times: 0}", "from 1"},
      {"mocks: {request: /a, delay: 800}", "with its unit"},
      {"mocks: {request: /a, file: absent.json}", "absent.json: No such file"},
      {"click: {selector: 'button:has-text(\"Buy\")'}", "{role: button, name: Save}"},
      {"click: text=Buy", "write {text: Save}"},
      {"click: {text: a, within: {selector: 'li >> nth=2'}}", "nth: 2"},
      {"{back: , mask: 'p:visible'}", "leave it out"},
      {"{back: , compare: text}", "[picture, outline]"},
      {"launch: {url: /, device: ifone-15}", "did you mean iphone-15?"},
      {"launch: {url: /, permissions: [camra]}", "did you mean camera?"},
      {"launch: {url: /, geolocation: '130, 50'}", "latitude from -90 to 90"},
  };
  for (const auto& [step, cause] : cases) {
    EXPECT_THAT(FaultOf(ParseFlow(absl::StrCat(kLaunch, "  - ", step), "flow.yaml")),
                AllOf(StartsWith("flow.yaml:3: "), HasSubstr(cause)))
        << step;
  }
  for (const char* css : {R"(a[title=">> :visible"])", R"(.a\:visible)", "p:has(b):focus-visible", "//a[text()='id=']"})
    EXPECT_EQ(SecondAction(absl::StrCat("click:\n      selector: ", css)).click().target().selector(), css);
  EXPECT_THAT(FaultOf(ParseFlow(absl::StrCat("skip: true\n", kLaunch), "flow.yaml")), HasSubstr("expected the reason"));
}

TEST(FlowWriter, KeepsExpectationsMocksAndSettings) {
  const Flow flow = Must(ParseFlow(R"(
device: iPhone 15
reduced_motion: reduce
media: print
permissions: [notifications]
geolocation: 0, -13.4
style: "a { color: red }"
script: "window.a = 'b'"
latency: 20ms
tags: "@Smoke, slow"
skip: it is "down"
mocks:
  - {request: GET /a*, status: 503, json: {a: "it's"}, headers: {Set-Cookie: [a=1, b=2]}, times: 1, skip: 2, delay: 1s}
  - {request: /b, text: "", after: /a, held_steps: 2}
  - {request: /c, base64: /wA=}
  - {request: /d, body: "[1]"}
steps:
  - launch: {url: /, touch: false, offline: true}
  - offline: false
  - mocks: []
  - network: {mocks: {request: /e, never: true}, latency: 0s}
  - expect: {request: POST /a, json: {a: [1, "2"]}, count: 0}
    timeout_ms: 70
  - expect: {download: a.json, json: "5"}
  - expect: {role: checkbox, checked: false, value: "", attributes: {a: null, b: ""}}
    compare: outline
  - story:
    compare: [picture, outline]
)",
                                   "flow.yaml"));
  const std::string yaml = FlowToYaml(flow);
  const Flow again = Must(ParseFlow(yaml, "flow.yaml"));
  EXPECT_EQ(again.settings.DebugString(), flow.settings.DebugString()) << yaml;
  ASSERT_EQ(again.steps.size(), flow.steps.size());
  for (size_t i = 0; i < flow.steps.size(); ++i) {
    EXPECT_EQ(again.steps[i].action.DebugString(), flow.steps[i].action.DebugString()) << yaml;
    EXPECT_EQ(again.steps[i].pictures.compare, flow.steps[i].pictures.compare);
    EXPECT_EQ(again.steps[i].pictures.outline, flow.steps[i].pictures.outline);
  }
  EXPECT_THAT(again.tags, ElementsAre("smoke", "slow"));
  EXPECT_EQ(again.skip_reason, "it is \"down\"");
  EXPECT_THAT(yaml, AllOf(HasSubstr("  - offline: false\n"), HasSubstr(R"(json: '{"a":"it''s"}')")));
}

TEST(FlowDefaults, MocksAndStylesAddUpAndADeviceReplacesTheScreen) {
  const Scratch folder;
  folder.Write(".git/HEAD", "");
  folder.Write("far.css", "\uFEFFa {}\r\n");
  folder.Write("retake.yaml",
               "viewport: 900x900\nscale_factor: 1\nstyle: far.css\nmocks: {request: /far, fail: true}\n");
  const Flow flow = Must(ReadFlow(folder.Write("a/flow.yaml", R"(
device: iphone-se
style: "b {}"
mocks: {request: /near, fail: true}
steps:
  - launch: {url: /, mocks: {request: /own, fail: true}}
  - launch: {url: /, device: laptop}
)")));
  const auto settings = [&](int step) {
    return WithDefaults(ResolveAction(flow, flow.steps[step], "", "").launch().settings());
  };
  const v1::Settings first = settings(0);
  EXPECT_THAT(first.styles(), ElementsAre("a {}\n", "b {}"));
  EXPECT_EQ(absl::StrCat(first.mocks(0).request(), first.mocks(1).request(), first.mocks(2).request()),
            "/own/near/far");
  EXPECT_EQ(absl::StrCat(first.viewport().width(), " ", first.scale_factor(), " ", first.touch()), "375 2 1");
  EXPECT_EQ(absl::StrCat(settings(1).viewport().width(), " ", settings(1).touch()), "1280 0");
}

TEST(FlowVariables, AreTextOrWholeValuesAndNeverYaml) {
  const Scratch folder;
  folder.Write(".git/HEAD", "");
  folder.Write("retake.yaml",
               "vars: {host: far, user: far, buy: {role: button, name: Buy}}\nbase_url: http://${{ host }}\n");
  const auto path = folder.Write("flow.yaml", R"(
vars: {user: ada, count: 2}
steps:
  - launch: /
  - type: ${{user}}, ${{ count }} $${{ user }} ${user}
  - click: ${{ buy }}
  - expect: {request: /a, json: {count: "${{ count }}", user: "${{ user }}"}}
)");
  const Flow flow = Must(ReadFlow(path, {{"host", "given"}, {"user", "a\": [${{ host }}"}}));
  EXPECT_EQ(flow.base_url, "http://given");
  EXPECT_EQ(flow.steps[1].action.type().text(), "a\": [${{ host }}, 2 ${{ user }} ${user}");
  EXPECT_EQ(flow.steps[2].action.click().target().name(), "Buy");
  EXPECT_EQ(flow.steps[3].action.expect().json(), R"({"count":2,"user":"a\": [${{ host }}"})");
  EXPECT_THAT(FaultOf(ReadFlow(folder.Write("slip.yaml", "steps:\n  - launch: /${{ usr }}\n"))),
              HasSubstr(R"(slip.yaml:2: unknown variable "usr"; did you mean user?)"));
  EXPECT_EQ(SecondAction("type: ${{ secrets.KEY }}").type().text(), "${{ secrets.KEY }}");
}

TEST(FlowIncludes, TakeParametersAndNameBothFiles) {
  const Scratch folder;
  folder.Write(".git/HEAD", "");
  folder.Write("note.txt", "from the caller's folder");
  folder.Write("parts/send.yaml", "- press: Enter\n  name: sent\n");
  folder.Write("parts/form.yaml", R"(params: {user: null, at: "1,1", file: null}
steps:
  - type: ${{ user }}
  - click: ${{ at }}
  - upload: ${{ file }}
  - include: send.yaml
)");
  const auto read = [&](absl::string_view with) {
    return ReadFlow(folder.Write(
        "flow.yaml", absl::StrCat(kLaunch, "  - include: parts/form.yaml\n    name: first\n    with: ", with)));
  };
  const auto fault = [&](absl::string_view with) {
    return absl::StrReplaceAll(FaultOf(read(with)), {{folder.path().string() + "/", ""}});
  };
  const Flow flow = Must(read("{user: ada, file: note.txt}"));
  ASSERT_EQ(flow.steps.size(), 5);
  EXPECT_EQ(flow.steps[1].action.type().text(), "ada");
  EXPECT_EQ(flow.steps[3].action.upload().files(0).data(), "from the caller's folder");
  EXPECT_EQ(flow.steps[4].name, "first sent");
  EXPECT_EQ(absl::StrReplaceAll(PlaceOf(flow, 4), {{folder.path().string() + "/", ""}}),
            "flow.yaml:3: parts/form.yaml:6: parts/send.yaml:1");

  EXPECT_THAT(fault("{user: a}"), StartsWith("flow.yaml:3: parts/form.yaml:1: the parameter file has no value"));
  EXPECT_EQ(fault("{usr: a}"), R"(flow.yaml:5: unknown parameter of parts/form.yaml:1: "usr"; did you mean user?)");
  EXPECT_THAT(fault("{user: a, file: note.txt, at: here}"),
              StartsWith("flow.yaml:3: parts/form.yaml:4: click: expected a point"));
  EXPECT_THAT(fault("{user: a, file: note.txt, at: '5000,1'}"),
              StartsWith("flow.yaml:3: parts/form.yaml:4: the point 5000,1"));
  folder.Write("parts/send.yaml", "- back\n- include: ../parts/form.yaml\n");
  EXPECT_EQ(fault("{user: a, file: note.txt}"),
            "flow.yaml:3: parts/form.yaml:6: parts/send.yaml:2: the includes form a cycle, which leads back to "
            "parts/form.yaml");
}

TEST(FlowIncludes, CannotExpandWithoutEnd) {
  const Scratch folder;
  folder.Write("0.yaml", "params: [a]\nsteps: [back]\n");
  for (int i = 1; i < 20; ++i) {
    folder.Write(absl::StrCat(i, ".yaml"), absl::StrReplaceAll("- {include: @.yaml, with: {a: '##########'}}\n",
                                                               {{"@", absl::StrCat(i - 1)}, {"#", "${{a}}"}}));
  }
  EXPECT_THAT(
      FaultOf(ReadFlow(folder.Write("flow.yaml", absl::StrCat(kLaunch, "  - {include: 19.yaml, with: {a: b}}")))),
      HasSubstr("expands past the limit of 256 MiB"));
}

TEST(FlowStories, AreChosenAndOverridden) {
  const Scratch folder;
  folder.Write(".git/HEAD", "");
  folder.Write("retake.yaml", "run: vite\nmask: .clock\n");
  folder.Write("built/index.json", R"({"v": 5, "entries": {
    "forms-button--docs": {"type": "docs", "title": "Forms/Button", "name": "Docs"},
    "forms-button--big": {"type": "story", "title": "Forms/Button", "name": "Big", "tags": ["Slow"]},
    "forms-button--é": {"type": "story", "title": "Forms/Button", "name": "É"},
    "chart--pie": {"type": "story", "title": "Chart", "name": "Pie", "tags": ["stable"]}}})");
  FlowPlanner planner({});
  const auto read = [&](absl::string_view keys) {
    return ReadFlow(folder.Write("s.yaml", absl::StrCat("stories: built/index.json\n", keys)));
  };
  const auto ids = [&](absl::string_view keys) {
    const absl::StatusOr<std::vector<v1::Story>> stories = ListStories(Must(read(keys)), planner);
    std::string text(stories.status().message());
    for (const v1::Story& story : stories.value_or(std::vector<v1::Story>())) absl::StrAppend(&text, story.id(), " ");
    return text;
  };
  EXPECT_EQ(ids(""), "chart--pie forms-button--big forms-button--é ");
  EXPECT_EQ(ids("only: forms/*\nexcept: [tag: slow]"), "forms-button--é ");
  EXPECT_EQ(ids("only: [tag:stable, Forms/Button/Big]"), "chart--pie forms-button--big ");
  EXPECT_THAT(ids("only: Form/*"), HasSubstr("no story matches \"Form/*\""));

  const Flow flow =
      Must(read("globals: {theme: dark blue}\noverrides:\n  - {match: '*--é', mask: .time, viewports: [300x300]}"));
  const std::vector<v1::Story> stories = Must(ListStories(flow, planner));
  EXPECT_THAT(FlowOfStory(flow, stories[0]).pictures.masked_selectors, ElementsAre(".clock"));
  const Flow last = FlowOfStory(flow, stories[2]);
  EXPECT_THAT(last.pictures.masked_selectors, ElementsAre(".time", ".clock"));
  EXPECT_EQ(last.viewports.size(), 1);
  EXPECT_EQ(last.run, "");
  EXPECT_EQ(last.steps[0].action.launch().url(),
            "/iframe.html?id=forms-button--%C3%A9&viewMode=story&globals=theme:dark%20blue");
  EXPECT_THAT(FaultOf(read("steps: [back]")), HasSubstr("s.yaml:2: steps cannot go with stories"));
  EXPECT_THAT(FaultOf(ReadFlow(folder.Write("s.yaml", "stories: absent"))), HasSubstr("run `storybook build` first"));
  EXPECT_EQ(Must(ReadFlow(folder.Write("s.yaml", "stories: http://localhost:6006/?path=/story/a"))).base_url,
            "http://localhost:6006/");
}

}  // namespace
}  // namespace retake
