#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "harness/page/runtime.h"

namespace retake {

// Finds and handles elements in all frames of the current tab, through js/isolated/dom.js.
// Positions are CSS pixels in the tab's viewport.
class Dom {
 public:
  struct PlacedFrame {
    Frame frame;
    v1::Rect box;
    // From its own viewport to the tab's, in the order of CSS's matrix().
    std::array<double, 6> matrix = {1, 0, 0, 1, 0, 0};

    v1::Point ToViewport(const v1::Point& point) const;
    v1::Rect ToViewport(const v1::Rect& rect) const;
    v1::Point FromViewport(const v1::Point& point) const;
  };

  // An element that has been picked. It stays the subject of its frame until the next is.
  struct Subject {
    Frame frame;
    uint32_t other_matches = 0;
  };

  // An element as it stands, and where a person would click it.
  struct Placed {
    v1::Element element;
    v1::Point center;
    // Nothing covers its centre.
    bool reachable = false;
    bool disabled = false;
  };

  Dom(PageContext& context, Tabs& tabs, Runtime& runtime) : context_(context), tabs_(tabs), runtime_(runtime) {}

  // The frames that can be seen, the top one first.
  absl::StatusOr<std::vector<PlacedFrame>> VisibleFrames();

  // NOT_FOUND for a frame that cannot be seen.
  absl::StatusOr<PlacedFrame> PlaceFrame(const Frame& frame);

  // INVALID_ARGUMENT if the browser cannot parse the selector.
  absl::Status CheckSelector(const std::string& selector);

  // The best match for a target, or NOT_FOUND. If a role or a test id has several, FAILED_PRECONDITION lists them.
  absl::StatusOr<Subject> Pick(const v1::Target& target, bool may_be_hidden = false);
  // How many visible elements match a target that is no point.
  absl::StatusOr<uint32_t> Count(const v1::Target& target);
  // A target that matches the subject alone, and is likely to do so after an edit to the page. A subject that
  // `was_pointed_at` stands for the control that holds it. NOT_FOUND if there is no such target.
  absl::StatusOr<v1::Target> DurableTarget(const Subject& subject, bool was_pointed_at);
  absl::StatusOr<Subject> PickAt(const v1::Point& point);
  absl::StatusOr<Subject> PickNode(const std::string& frame_id, int64_t backend_node);
  absl::StatusOr<Subject> PickPage();
  // The element that holds a frame, in the frame's parent.
  absl::StatusOr<Subject> PickOwner(const Frame& frame);

  // What a person would expect to move in a scroll by `distance`. NOT_FOUND if nothing can.
  absl::StatusOr<Subject> PickScroller(double distance, const std::optional<v1::Point>& pointer);

  absl::StatusOr<Placed> Place(const Subject& subject);
  // PickAt and then Place, which in the top frame takes one call.
  absl::StatusOr<Placed> PlaceAt(const v1::Point& point);

  // A selector of what would take a press at `point` in place of the subject. Empty if nothing would.
  absl::StatusOr<std::string> CoverOf(const Subject& subject, const v1::Point& point);

  // Calls a function of dom.js in the subject's frame. What it throws becomes FAILED_PRECONDITION.
  absl::StatusOr<Json> Call(const Subject& subject, absl::string_view function, const JsonArray& arguments = {});

  // Calls a function of dom.js with the element that holds a frame, in the frame's parent.
  absl::StatusOr<Json> CallOnOwner(const Frame& frame, absl::string_view function);

  // Whether an HTML drag has begun since the last call.
  absl::StatusOr<bool> TakeDragStart();

  // Gives selects that have closed their own look back.
  void RestoreSelects();

 private:
  // What a target matches in one frame, which keeps the elements until its next search.
  struct Matches {
    Frame frame;
    uint32_t count = 0;
    // How many a person can see besides the frame's subject.
    uint32_t others = 0;
  };

  // As Pick, without the target's alternatives.
  absl::StatusOr<Subject> PickAlone(const v1::Target& target, bool may_be_hidden);
  // The frames that have the best matches, the top one first. `wanted` is as in dom.js.
  absl::StatusOr<std::vector<Matches>> Match(const v1::Target& target, const char* wanted);
  // Sets each frame's scopes to what `within` matches.
  absl::Status Narrow(const v1::Target& within);
  absl::Status Ambiguity(const v1::Target& target, const std::vector<Matches>& found);
  absl::StatusOr<Json> CallOnNode(const World& world, int64_t backend_node, absl::string_view function,
                                  const JsonArray& arguments = {});
  Placed ToPlaced(const Json& seen, const PlacedFrame& frame) const;
  // A frame's parent, and the backend node of its element there.
  absl::StatusOr<std::pair<Frame, int64_t>> OwnerOf(const Frame& frame);

  PageContext& context_;
  Tabs& tabs_;
  Runtime& runtime_;
};

bool Contains(const v1::Rect& box, const v1::Point& point);
v1::Rect ToRect(const Json& box);
v1::Rect MakeRect(double x, double y, double width, double height);
v1::Point MakePoint(double x, double y);

}  // namespace retake
