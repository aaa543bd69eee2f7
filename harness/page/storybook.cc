#include "harness/page/storybook.h"

#include <absl/strings/str_cat.h>

#include "harness/page/dom.h"
#include "harness/page/js/storybook/story.js.h"

namespace retake {
namespace {

absl::StatusOr<Json> AskStorybook(const Tabs& tabs, Runtime& runtime, absl::string_view function) {
  const World world = tabs.current()->frames.front().main;
  return runtime.Evaluate(world, absl::StrCat("(() => {", embedded::kStoryJs, "return ", function, "() })()"));
}

}  // namespace

absl::StatusOr<StoryState> ReadStoryState(const Tabs& tabs, Runtime& runtime) {
  const absl::StatusOr<Json> answer = AskStorybook(tabs, runtime, "storyState");
  // A dev server loads the page again when it has bundled a new dependency.
  RETURN_IF_ERROR(cdp::UnlessGone(answer.status()));
  const Json state = answer.value_or(Json());
  return StoryState{state["failure"].text(), state["phase"].text(), state["done"].boolean()};
}

absl::StatusOr<v1::Rect> ReadStoryBox(const Tabs& tabs, Runtime& runtime) {
  ASSIGN_OR_RETURN(const Json box, AskStorybook(tabs, runtime, "storyBox"));
  return ToRect(box);
}

}  // namespace retake
