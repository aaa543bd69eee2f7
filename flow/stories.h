#pragma once

// A flow with `stories` stands for one flow for each story of a Storybook.

#include <vector>

#include "flow/flow.h"
#include "flow/runner.h"
#include "retake/v1/results.pb.h"

namespace retake {

// The stories that the flow chooses from its Storybook's index.json, sorted by id. It is an error if there is none. A
// running Storybook is asked through a browser, which has the flow's login, headers and credentials.
absl::StatusOr<std::vector<v1::Story>> ListStories(const Flow& flow, FlowPlanner& planner);

// Launches the story, and then awaits it in a step that is named by the story's id. The story's tags are among its own.
Flow FlowOfStory(const Flow& flow, const v1::Story& story);

}  // namespace retake
