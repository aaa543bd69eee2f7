#include "harness/actions/table.h"

#include <gmock/gmock.h>

#include "base/files.h"
#include "harness/actions/browser_action.h"
#include "harness/actions/vocabulary.h"
#include "tests/support/support.h"

namespace retake {
namespace {

TEST(Table, NamesOnlyFieldsThatExist) {
  for (const auto* kind : ActionKinds()) {
    const ActionSpelling& spelling = RowOf(*kind).spelling;
    std::vector<const char*> fields;
    if (spelling.short_form != nullptr) fields.push_back(spelling.short_form);
    for (const auto* aliases : {&spelling.flow_keys, &spelling.tool_arguments}) {
      for (const ActionSpelling::Alias& alias : *aliases) fields.push_back(alias.field);
    }
    for (const char* field : fields)
      EXPECT_NE(kind->message_type()->FindFieldByName(field), nullptr) << kind->name() << "." << field;
  }
}

TEST(Table, TheManualNamesEveryAction) {
  for (const char* page : {"docs/actions.md", "docs/flows.md"}) {
    const std::string text = Must(ReadFile(page, 1 << 20));
    for (const auto* kind : ActionKinds())
      EXPECT_THAT(text, testing::ContainsRegex("`" + kind->name() + "[`:]")) << page;
  }
  const std::string agents = Must(ReadFile("docs/agents.md", 1 << 20));
  for (const auto* kind : ToolActions()) EXPECT_THAT(agents, testing::HasSubstr("`" + kind->name() + "`"));
}

TEST(Table, TargetsAndWaitsFollowFromTheMessage) {
  const v1::Action drag = make::Drag(make::BySelector("#a"), make::At(1, 2));
  ASSERT_EQ(TargetsOf(drag).size(), 2);
  EXPECT_EQ(TargetsOf(drag)[0]->selector(), "#a");
  EXPECT_EQ(WaitOf(drag), 0);
  EXPECT_EQ(WaitOf(make::Press("a", 1.5)), 1500);
  EXPECT_THAT(TargetsOf(make::Screenshot()), testing::IsEmpty());
}

TEST(Table, AToolCallReachesEachKindOfArgument) {
  const auto described = [](absl::string_view call) {
    const absl::StatusOr<v1::Action> action = ParseBrowserAction(call, Must(make::SizeOf(1024, 720)));
    return action.ok() ? Describe(*action) : std::string(action.status().message());
  };
  EXPECT_EQ(described(R"({"action": "navigate", "url": "/cart"})"), "navigate /cart");
  EXPECT_EQ(described(R"({"action": "click", "selector": "#a", "button": "right", "count": 2, "modifiers": "Shift"})"),
            "click #a (right) ×2 with Shift");
  EXPECT_EQ(described(R"({"action": "drag", "coordinate": "1,2", "to": "3,4"})"), "drag 1,2 to 3,4");
  EXPECT_EQ(described(R"({"action": "fill", "selector": "#a", "text": "x", "secret": true})"), "fill #a with a secret");
  EXPECT_EQ(described(R"({"action": "wheel", "delta_y": -1.5})"), "wheel by 0,-1.5");
  EXPECT_EQ(described(R"({"action": "scroll_to", "coordinate": "0,900"})"), "scroll_to 0,900");
  EXPECT_EQ(described(R"({"action": "screenshot", "coordinate": "1,2"})"), "screenshot");
  EXPECT_EQ(described(R"({"action": "wait", "duration_ms": "soon"})"), "wait needs a number for duration_ms");
  EXPECT_EQ(described(R"({"action": "wait_for"})"), "wait_for needs a selector, a ref, a role and a name, or a text");
  EXPECT_EQ(described(R"({"action": "wait_for", "text": "Saved"})"), "wait_for \"Saved\"");
  EXPECT_EQ(described(R"({"action": "drag", "ref": "e1", "to": "e2"})"), "drag [ref=e1] to [ref=e2]");
  EXPECT_EQ(described(R"({"action": "hover", "role": "link", "nth": 2, "within": {"test_id": "menu"}})"),
            "hover link (number 2) within test_id \"menu\"");
  EXPECT_EQ(described(R"({"action": "tab", "text": 2, "close": true})"), "tab 2 (close)");
}

}  // namespace
}  // namespace retake
