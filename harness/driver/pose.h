#pragma once

#include <optional>
#include <vector>

#include "harness/page/dom.h"

namespace retake {

// Scrolls the subject of a picture through the viewport, in its own frame and in each frame around it. The page gets
// no event of that. js/isolated/pose.js does each frame's share.
//
// A `part` is a rectangle in shares of the subject's box: all of it is 0, 0, 1, 1.
class Pose {
 public:
  // How the subject stands in the viewport, in CSS pixels.
  struct View {
    v1::Rect box;
    // The opening through which it shows.
    v1::Rect port;
  };

  // Poses an element that has been picked, or else the page. EndPoses must follow, even if this fails.
  static absl::StatusOr<Pose> Begin(Dom& dom, const Frame& top, const std::optional<Dom::Subject>& element);

  // Scrolls to where the picture begins.
  absl::Status AimAtStart();
  // Scrolls until as much of `part` shows as can, from its top left corner.
  absl::Status Aim(const v1::Rect& part);
  // Takes back the aiming since the last call to Arrange.
  absl::Status Rewind();

  // Clears the subject of what would cross it, and says whether anything has scrolled since the last call. Fixed boxes
  // inside the subject show only in the first piece.
  absl::StatusOr<bool> Arrange(bool is_first_piece);

  absl::StatusOr<View> Look();

  // Tells the frames which part the picture shows, for those who read the page while it is posed.
  absl::Status NotePicture(const v1::Rect& part);

 private:
  Pose(Dom& dom, bool is_page) : dom_(&dom), is_page_(is_page) {}

  // Calls a method in each frame from the subject's outwards, each time with the answer of the last.
  absl::StatusOr<Json> CallOutwards(absl::string_view method, boost::json::value argument);

  Dom* dom_;
  bool is_page_;
  // The subject, and then the element of each frame that holds it.
  std::vector<Dom::Subject> subjects_;
};

// Gives the frames of all tabs their scroll and their looks back. If any has to be drawn to learn of that, `catch_up`
// is called before the page gets its events again.
absl::Status EndPoses(Tabs& tabs, Runtime& runtime, absl::FunctionRef<absl::Status()> catch_up);

}  // namespace retake
