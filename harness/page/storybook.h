#pragma once

// Asks the Storybook preview in the current tab, through js/storybook/story.js.

#include <string>

#include "harness/page/runtime.h"

namespace retake {

struct StoryState {
  // What the story or its play function threw, in a sentence. Empty if nothing was.
  std::string failure;
  // Storybook's word for what it is doing, such as "playing". Empty if the page is no Storybook, or not yet one.
  std::string phase;
  bool done = false;
};

absl::StatusOr<StoryState> ReadStoryState(const Tabs& tabs, Runtime& runtime);

// Where the story's root and its content lie, in CSS pixels from the top left corner of the page.
absl::StatusOr<v1::Rect> ReadStoryBox(const Tabs& tabs, Runtime& runtime);

}  // namespace retake
