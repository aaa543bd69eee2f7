#pragma once

// The rows of a Playwright trace, joined into calls.

#include <optional>
#include <string>
#include <vector>

#include "flow/import/json_documents.h"
#include "retake/v1/action.pb.h"

namespace retake::import {

struct PlaywrightCall {
  std::string place;
  std::string id;
  // The class and the method, as in Playwright's protocol. An event's method begins with "on ".
  std::string owner;
  std::string method;
  Json params;
  // What the test called, such as "locator.evaluate" or "Evaluate", if the trace says.
  std::string title;
  // The id of its page, if it has one.
  std::string page;
  double start_time = 0;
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
  // The page's size in the first snapshot of it.
  Json first_viewport;
  // In the order of their starts, with the events of pages opening and closing.
  std::vector<PlaywrightCall> calls;
  std::string last_picture;
};

// Reads every version of the format.
PlaywrightCalls JoinPlaywrightRows(const std::vector<Located>& rows);

// A target for one of Playwright's selectors. What has no equal in Retake is named by what the trace says that it
// matched. `point` indexes the call's points.
absl::StatusOr<v1::Target> PlaywrightTarget(absl::string_view selector, const PlaywrightCall& call, size_t point = 0);

// A target that matches the same elements as the selector, however many there are. Nothing if Retake has none.
std::optional<v1::Target> EqualTarget(absl::string_view selector);

// The steps that assert what a call to `expect` did. A URL on `site` is written from its path on.
absl::StatusOr<std::vector<v1::Action>> PlaywrightAssertion(const Json& params, absl::string_view site);

// JavaScript for a value as the protocol writes it. Fails if it holds a handle.
absl::StatusOr<std::string> PlaywrightValue(const Json& value);

}  // namespace retake::import
