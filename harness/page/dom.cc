#include "harness/page/dom.h"

#include <algorithm>
#include <cmath>

#include <absl/strings/str_cat.h>

#include "base/text.h"

namespace retake {
namespace {

constexpr size_t kMaxElementText = 80;

absl::Status UnseenFrame() { return absl::NotFoundError("the element's frame cannot be seen"); }

}  // namespace

bool Contains(const v1::Rect& box, const v1::Point& point) {
  return point.x() >= box.x() && point.x() < box.x() + box.width() && point.y() >= box.y() &&
         point.y() < box.y() + box.height();
}

v1::Rect ToRect(const Json& box) {
  return MakeRect(box["x"].number(), box["y"].number(), box["width"].number(), box["height"].number());
}

v1::Rect MakeRect(double x, double y, double width, double height) {
  v1::Rect rect;
  rect.set_x(x);
  rect.set_y(y);
  rect.set_width(width);
  rect.set_height(height);
  return rect;
}

v1::Point MakePoint(double x, double y) {
  v1::Point point;
  point.set_x(x);
  point.set_y(y);
  return point;
}

v1::Point Dom::PlacedFrame::ToViewport(const v1::Point& point) const {
  const auto& [a, b, c, d, e, f] = matrix;
  return MakePoint((a * point.x()) + (c * point.y()) + e, (b * point.x()) + (d * point.y()) + f);
}

v1::Rect Dom::PlacedFrame::ToViewport(const v1::Rect& rect) const {
  const auto& [a, b, c, d, e, f] = matrix;
  const v1::Point corner = ToViewport(MakePoint(rect.x(), rect.y()));
  const double width = rect.width();
  const double height = rect.height();
  return MakeRect(corner.x() + std::min(a * width, 0.0) + std::min(c * height, 0.0),
                  corner.y() + std::min(b * width, 0.0) + std::min(d * height, 0.0),
                  std::abs(a * width) + std::abs(c * height), std::abs(b * width) + std::abs(d * height));
}

v1::Point Dom::PlacedFrame::FromViewport(const v1::Point& point) const {
  const auto& [a, b, c, d, e, f] = matrix;
  const double x = point.x() - e;
  const double y = point.y() - f;
  const double determinant = (a * d) - (b * c);
  return MakePoint(((d * x) - (c * y)) / determinant, ((a * y) - (b * x)) / determinant);
}

absl::StatusOr<std::vector<Dom::PlacedFrame>> Dom::VisibleFrames() {
  std::vector<PlacedFrame> placed;
  for (const Frame& frame : std::vector(tabs_.current()->frames)) {
    if (frame.isolated.context == 0) continue;
    if (const absl::StatusOr<PlacedFrame> seen = PlaceFrame(frame); seen.ok()) placed.push_back(*seen);
  }
  RETURN_IF_ERROR(context_.cdp.failure());
  return placed;
}

absl::Status Dom::CheckSelector(const std::string& selector) {
  const absl::Status checked = Call({tabs_.current()->frames.front()}, "checkSelector", {selector}).status();
  if (!absl::IsFailedPrecondition(checked)) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrCat("\"", Shorten(selector, 120), "\" is not a valid CSS or XPath selector"));
}

absl::StatusOr<Dom::Subject> Dom::PickAt(const v1::Point& point) {
  PlacedFrame inner{tabs_.current()->frames.front()};
  for (;;) {
    const v1::Point inside = inner.FromViewport(point);
    const absl::StatusOr<Json> kind = Call({inner.frame}, "pickAt", {inside.x(), inside.y()});
    RETURN_IF_ERROR(context_.cdp.failure());
    if (!kind.ok() || !kind->exists()) return absl::NotFoundError("there is no element at the point");
    if (kind->view() != "frame") return Subject{inner.frame};
    ASSIGN_OR_RETURN(const std::vector<PlacedFrame> frames, VisibleFrames());
    const auto child = std::find_if(frames.rbegin(), frames.rend(), [&](const PlacedFrame& placed) {
      return placed.frame.parent_id == inner.frame.id && Contains(placed.box, point);
    });
    if (child == frames.rend()) return Subject{inner.frame};
    inner = *child;
  }
}

absl::StatusOr<Dom::Subject> Dom::PickNode(const std::string& frame_id, int64_t backend_node) {
  const std::vector<Frame> frames = tabs_.current()->frames;
  const auto frame = std::ranges::find(frames, frame_id, &Frame::id);
  if (frame == frames.end()) return absl::AbortedError("its frame is gone");
  RETURN_IF_ERROR(CallOnNode(frame->isolated, backend_node, "pickElement").status());
  return Subject{*frame};
}

absl::StatusOr<Dom::Subject> Dom::PickPage() {
  Subject page{tabs_.current()->frames.front()};
  RETURN_IF_ERROR(Call(page, "pickPage").status());
  return page;
}

absl::StatusOr<Dom::Subject> Dom::PickOwner(const Frame& frame) {
  ASSIGN_OR_RETURN(const auto owner, OwnerOf(frame));
  return PickNode(owner.first.id, owner.second);
}

absl::StatusOr<Dom::Subject> Dom::PickScroller(double distance, const std::optional<v1::Point>& pointer) {
  const double area = static_cast<double>(context_.settings.viewport().width()) * context_.settings.viewport().height();
  ASSIGN_OR_RETURN(const std::vector<PlacedFrame> frames, VisibleFrames());
  std::optional<std::pair<double, Frame>> best;
  for (const PlacedFrame& placed : frames) {
    const v1::Rect& box = placed.box;
    if (box.y() >= context_.settings.viewport().height() || box.y() + box.height() <= 0) continue;
    boost::json::value inside;
    if (pointer && Contains(box, *pointer)) {
      const v1::Point point = placed.FromViewport(*pointer);
      inside = JsonObject{{"x", point.x()}, {"y", point.y()}};
    }
    const absl::StatusOr<Json> claim = Call({placed.frame}, "pickScroller", {distance, inside, area});
    // Between equal claims the inner frame wins, as it would under a wheel.
    if (claim.ok() && claim->exists() && (!best || claim->number() >= best->first))
      best.emplace(claim->number(), placed.frame);
  }
  RETURN_IF_ERROR(context_.cdp.failure());
  if (best) return Subject{best->second};
  return absl::NotFoundError("nothing can scroll");
}

absl::StatusOr<Dom::Placed> Dom::Place(const Subject& subject) {
  ASSIGN_OR_RETURN(const Json seen, Call(subject, "describe"));
  ASSIGN_OR_RETURN(const PlacedFrame frame, PlaceFrame(subject.frame));
  Placed placed = ToPlaced(seen, frame);
  placed.element.set_other_matches(subject.other_matches);
  return placed;
}

absl::StatusOr<std::string> Dom::CoverOf(const Subject& subject, const v1::Point& point) {
  const auto inside = [&](const Frame& frame) -> absl::StatusOr<JsonArray> {
    ASSIGN_OR_RETURN(const PlacedFrame placed, PlaceFrame(frame));
    const v1::Point own = placed.FromViewport(point);
    return JsonArray{own.x(), own.y()};
  };
  ASSIGN_OR_RETURN(const JsonArray own, inside(subject.frame));
  ASSIGN_OR_RETURN(Json cover, Call(subject, "coverOfSubject", own));
  for (Frame frame = subject.frame; !cover.exists() && !frame.parent_id.empty();) {
    ASSIGN_OR_RETURN(const auto owner, OwnerOf(frame));
    frame = owner.first;
    ASSIGN_OR_RETURN(const JsonArray outer, inside(frame));
    ASSIGN_OR_RETURN(cover, CallOnNode(frame.isolated, owner.second, "coverOf", outer));
  }
  return cover.text();
}

absl::StatusOr<Dom::Placed> Dom::PlaceAt(const v1::Point& point) {
  ASSIGN_OR_RETURN(const Json seen, Call({tabs_.current()->frames.front()}, "describeAt", {point.x(), point.y()}));
  if (seen.exists()) return ToPlaced(seen, {});
  ASSIGN_OR_RETURN(const Subject subject, PickAt(point));
  return Place(subject);
}

Dom::Placed Dom::ToPlaced(const Json& seen, const PlacedFrame& frame) const {
  Placed placed{.center = frame.ToViewport(MakePoint(seen["center"]["x"].number(), seen["center"]["y"].number())),
                .reachable = seen["reachable"].boolean(),
                .disabled = seen["disabled"].boolean()};
  placed.element.set_selector(context_.journal.Clean(seen["selector"].view(), 1000));
  placed.element.set_tag(Shorten(seen["tag"].view(), kMaxElementText));
  placed.element.set_text(context_.journal.Clean(seen["text"].view(), kMaxElementText));
  *placed.element.mutable_box() = frame.ToViewport(ToRect(seen["box"]));
  if (seen["focus"].exists()) *placed.element.mutable_focus_box() = frame.ToViewport(ToRect(seen["focus"]));
  placed.element.set_interactive(seen["interactive"].boolean());
  return placed;
}

absl::StatusOr<Json> Dom::Call(const Subject& subject, absl::string_view function, const JsonArray& arguments) {
  return runtime_.Evaluate(subject.frame.isolated, CallExpression(absl::StrCat("dom.", function), arguments));
}

absl::StatusOr<Json> Dom::CallOnOwner(const Frame& frame, absl::string_view function) {
  ASSIGN_OR_RETURN(const auto owner, OwnerOf(frame));
  return CallOnNode(owner.first.isolated, owner.second, function);
}

absl::StatusOr<bool> Dom::TakeDragStart() {
  bool began = false;
  for (const Frame& frame : std::vector(tabs_.current()->frames)) {
    began = Call({frame}, "takeDragStart").value_or(Json()).boolean() || began;
  }
  RETURN_IF_ERROR(context_.cdp.failure());
  return began;
}

void Dom::RestoreSelects() {
  for (const Frame& frame : tabs_.current()->frames) {
    if (frame.isolated.context != 0) runtime_.Start(frame.isolated, "dom.restoreSelect()");
  }
}

absl::StatusOr<Json> Dom::CallOnNode(const World& world, int64_t backend_node, absl::string_view function,
                                     const JsonArray& arguments) {
  cdp::Connection& cdp = context_.cdp;
  ASSIGN_OR_RETURN(const Json node, cdp.Call(world.session, "DOM.resolveNode",
                                             {{"backendNodeId", backend_node}, {"executionContextId", world.context}}));
  const std::string object = node["object"]["objectId"].text();
  const auto called = cdp.Send(world.session, "Runtime.callFunctionOn",
                               {{"objectId", object},
                                {"functionDeclaration", absl::StrCat("function () { return dom.", function,
                                                                     "(this, ...", SerializeJson(arguments), ") }")},
                                {"returnByValue", true}});
  cdp.Post(world.session, "Runtime.releaseObject", {{"objectId", object}});
  return runtime_.Finish(called);
}

absl::StatusOr<Dom::PlacedFrame> Dom::PlaceFrame(const Frame& frame) {
  const v1::Size& viewport = context_.settings.viewport();
  if (frame.parent_id.empty()) return PlacedFrame{frame, MakeRect(0, 0, viewport.width(), viewport.height())};
  ASSIGN_OR_RETURN(const auto owner, OwnerOf(frame));
  ASSIGN_OR_RETURN(const PlacedFrame outer, PlaceFrame(owner.first));
  ASSIGN_OR_RETURN(const Json seen, CallOnNode(owner.first.isolated, owner.second, "placeFrame"));
  if (!seen.exists()) return UnseenFrame();
  PlacedFrame inner{frame};
  std::ranges::transform(seen["matrix"].items(), inner.matrix.begin(), [](const Json& part) { return part.number(); });
  const auto through_both = [&](double x, double y) { return outer.ToViewport(inner.ToViewport(MakePoint(x, y))); };
  const v1::Point origin = through_both(0, 0);
  const v1::Point right = through_both(1, 0);
  const v1::Point down = through_both(0, 1);
  return PlacedFrame{frame,
                     outer.ToViewport(ToRect(seen["box"])),
                     {right.x() - origin.x(), right.y() - origin.y(), down.x() - origin.x(), down.y() - origin.y(),
                      origin.x(), origin.y()}};
}

absl::StatusOr<std::pair<Frame, int64_t>> Dom::OwnerOf(const Frame& frame) {
  const std::vector<Frame> frames = tabs_.current()->frames;
  const auto parent = std::ranges::find(frames, frame.parent_id, &Frame::id);
  if (parent == frames.end()) return UnseenFrame();
  ASSIGN_OR_RETURN(const Json owner,
                   context_.cdp.Call(parent->isolated.session, "DOM.getFrameOwner", {{"frameId", frame.id}}));
  return std::pair(*parent, owner["backendNodeId"].integer());
}

}  // namespace retake
