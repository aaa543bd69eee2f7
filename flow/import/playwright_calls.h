#pragma once

// The rows of a Playwright trace, joined into calls.

#include <string>
#include <vector>

#include "flow/import/json_documents.h"
#include "retake/v1/action.pb.h"

namespace retake::import {

struct PlaywrightCall {
  // The "before" row, which has the method and its params.
  Located before;
  std::string error;
  // Where its input landed. A drag has two points.
  std::vector<v1::Point> points;
  // A CSS path to the element that it acted on, and that element's tag, if the trace has DOM snapshots.
  std::string element_path;
  std::string element_tag;
  // What Playwright logged while it ran, a line each.
  std::string log;
  // The page's URL as it began, if the trace has DOM snapshots.
  std::string url;
  // The archive's entry for the last picture before it began.
  std::string earlier_picture;
};

struct PlaywrightCalls {
  // The options of the browser context.
  Json options;
  std::vector<PlaywrightCall> calls;
  std::string last_picture;
};

PlaywrightCalls JoinPlaywrightRows(const std::vector<Located>& rows);

// A target for one of Playwright's selectors. What has no equal in Retake is named by what the trace says that it
// matched. `point` indexes the call's points.
absl::StatusOr<v1::Target> PlaywrightTarget(absl::string_view selector, const PlaywrightCall& call, size_t point = 0);

}  // namespace retake::import
