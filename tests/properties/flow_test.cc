#include <absl/strings/str_replace.h>

#include "flow/reader.h"
#include "flow/writer.h"
#include "tests/properties/properties.h"
#include "tests/support/support.h"

namespace retake {
namespace {

std::string AnyWords() { return "w" + AnyText(); }

void SetAnyTarget(v1::Target& target) {
  const int kind = Between(0, 2);
  if (kind == 0) target.set_selector(AnyWords());
  if (kind == 1) target.set_text(AnyText() + "w");
  if (kind != 2) return;
  target.mutable_point()->set_x(Between(0, 102'300) / 100.0);
  target.mutable_point()->set_y(Between(0, 719));
}

v1::Action AnyAction() {
  const std::vector<void (*)(v1::Action&)> kinds = {
      [](v1::Action& action) { SetAnyTarget(*action.mutable_click()->mutable_target()); },
      [](v1::Action& action) { SetAnyTarget(*action.mutable_hover()->mutable_target()); },
      [](v1::Action& action) {
        SetAnyTarget(*action.mutable_drag()->mutable_from());
        SetAnyTarget(*action.mutable_drag()->mutable_to());
      },
      [](v1::Action& action) {
        SetAnyTarget(*action.mutable_fill()->mutable_target());
        action.mutable_fill()->set_text(AnyText());
      },
      [](v1::Action& action) { action.mutable_type()->set_text(*rc::gen::nonEmpty(rc::gen::exec(AnyText))); },
      [](v1::Action& action) {
        action.mutable_press()->set_key(*rc::gen::element("Enter", "Control+a", "+", "-", "1", "#", "~", "y"));
      },
      [](v1::Action& action) { action.mutable_wait()->set_duration_ms(Between(1, 200'000)); },
      [](v1::Action& action) { action.mutable_scroll_down()->set_distance(Between(0, 2)); },
      [](v1::Action& action) { action.mutable_wheel()->set_delta_y(Between(-900, -1) / 8.0); },
      [](v1::Action& action) { action.mutable_screenshot()->set_full_page(Between(0, 1) == 1); },
      [](v1::Action& action) { action.mutable_back(); },
      [](v1::Action& action) {
        v1::UploadFile& file = *action.mutable_upload()->add_files();
        file.set_name("notes.txt");
        file.set_data(*rc::gen::string<std::string>());
      },
  };
  v1::Action action;
  (*rc::gen::elementOf(kinds))(action);
  if (Between(0, 4) == 0) action.set_timeout_ms(Between(1, 90'000));
  return action;
}

Flow AnyFlow() {
  Flow flow{.comment = AnyText()};
  flow.steps.emplace_back().action.mutable_launch()->set_url("http://localhost:3000/#a");
  for (int count = Between(0, 8); count > 0; --count)
    flow.steps.push_back({.action = AnyAction(), .comment = AnyText()});
  return flow;
}

void AssertReadsAs(const std::string& yaml, const Flow& flow) {
  RC_LOG() << yaml;
  const Flow read = Must(ParseFlow(yaml, "flow.yaml"));
  RC_ASSERT(read.steps.size() == flow.steps.size());
  for (size_t index = 0; index < flow.steps.size(); ++index) {
    RC_ASSERT(read.steps[index].action.DebugString() == flow.steps[index].action.DebugString());
  }
}

TEST(FlowProperty, WhatIsWrittenReadsBack) {
  CheckProperty([] {
    const Flow flow = AnyFlow();
    AssertReadsAs(FlowToYaml(flow), flow);
  });
}

TEST(FlowProperty, SavingOnWindowsChangesNothing) {
  CheckProperty([] {
    const Flow flow = AnyFlow();
    AssertReadsAs("\xEF\xBB\xBF" + absl::StrReplaceAll(FlowToYaml(flow), {{"\n", "\r\n"}}), flow);
  });
}

TEST(FlowProperty, ASlipOfTheHandIsReadOrNamesTheFile) {
  CheckProperty([] {
    std::string yaml = FlowToYaml(AnyFlow());
    yaml.replace(Between(0, static_cast<int>(yaml.size()) - 1), Between(0, 3), AnyText());
    const absl::StatusOr<Flow> flow = ParseFlow(yaml, "flow.yaml");
    RC_LOG() << yaml << flow.status();
    RC_ASSERT(flow.ok() || flow.status().message().substr(0, 10) == "flow.yaml:");
  });
}

}  // namespace
}  // namespace retake
