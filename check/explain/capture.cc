// The half of map.h that reads a page.

#include <cmath>

#include <absl/strings/str_cat.h>
#include <opencv2/core/types.hpp>

#include "base/json.h"
#include "base/protobuf.h"
#include "check/explain/js/map_elements.js.h"
#include "check/explain/map.h"
#include "compare/rect.h"
#include "harness/session/session.h"

namespace retake {
namespace {

// What one frame gave: boxes in its own CSS pixels, and how they come to lie in the screenshot.
struct FramePart {
  v1::Rect InScreenshot(const v1::Rect& box, const v1::Screenshot& screenshot) const {
    return ToPixels(compare::ToRect({x + (box.x() * scale_x), y + (box.y() * scale_y), box.width() * scale_x,
                                     box.height() * scale_y}),
                    screenshot);
  }

  v1::ElementMap map;
  double x = 0;
  double y = 0;
  double scale_x = 1;
  double scale_y = 1;
};

// Evaluates an expression for a v1::ElementMap in each frame. It may use `view`, which is what the screenshot shows of
// the frame's viewport. After a picture of the page or an element, the page is still posed for it, and knows that best.
absl::StatusOr<std::vector<FramePart>> ReadParts(Session& session, const v1::Screenshot& screenshot,
                                                 absl::string_view expression) {
  const v1::Rect& area = screenshot.area();
  const JsonObject shown{{"x", area.x()}, {"y", area.y()}, {"width", area.width()}, {"height", area.height()}};
  ASSIGN_OR_RETURN(const auto frames,
                   session.ReadFrames(absl::StrCat("((view) => ({view, innerWidth, innerHeight, ...", expression,
                                                   "}))(dom.pose?.area ?? (window === top ? ", SerializeJson(shown),
                                                   " : {x: 0, y: 0, width: innerWidth, height: innerHeight}))")));
  std::vector<FramePart> parts;
  Json top_view;
  for (const FrameReading& frame : frames) {
    ASSIGN_OR_RETURN(const Json reading, Json::Parse(frame.json));
    if (parts.empty()) top_view = reading["view"];
    // A frame's inner size is rounded.
    const auto scale = [](double outer, double inner) {
      return inner == 0 || std::abs(outer - inner) < 1 ? 1 : outer / inner;
    };
    FramePart& part =
        parts.emplace_back(FramePart{.x = frame.box.x() - top_view["x"].number(),
                                     .y = frame.box.y() - top_view["y"].number(),
                                     .scale_x = scale(frame.box.width(), reading["innerWidth"].number()),
                                     .scale_y = scale(frame.box.height(), reading["innerHeight"].number())});
    RETURN_IF_ERROR(FromJson(frame.json, part.map));
  }
  return parts;
}

}  // namespace

absl::StatusOr<v1::ElementMap> CaptureElementMap(Session& session, const v1::Screenshot& screenshot) {
  ASSIGN_OR_RETURN(auto parts,
                   ReadParts(session, screenshot,
                             absl::StrCat("(", embedded::kMapElementsJs, ")(view, dom.isPictured, dom.namesForMap)")));
  v1::ElementMap map;
  for (FramePart& part : parts) {
    for (v1::MappedElement& element : *part.map.mutable_elements()) {
      *element.mutable_box() = part.InScreenshot(element.box(), screenshot);
      if (element.parent() != 0) element.set_parent(element.parent() + map.elements_size());
      element.set_style(element.style() + map.styles_size());
    }
    map.clear_properties();
    map.MergeFrom(part.map);
  }
  return map;
}

absl::StatusOr<std::vector<v1::Rect>> FindMasks(Session& session, const v1::Screenshot& screenshot,
                                                const std::vector<std::string>& selectors) {
  std::vector<v1::Rect> masks;
  for (const std::string& selector : selectors) {
    const auto parts =
        ReadParts(session, screenshot,
                  absl::StrCat("{masks: ", CallExpression("findAll", {selector.c_str()}),
                               ".filter(dom.isPictured).map((element) => element.getBoundingClientRect().toJSON())}"));
    RETURN_IF_ERROR(WithContext(parts.status(), absl::StrCat("the mask ", selector)));
    for (const FramePart& part : *parts) {
      for (const v1::Rect& box : part.map.masks()) {
        if (box.width() == 0 || box.height() == 0) continue;
        masks.push_back(part.InScreenshot(WithLetters(box), screenshot));
      }
    }
  }
  return masks;
}

}  // namespace retake
