// The half of map.h that reads a page.

#include <absl/strings/str_cat.h>

#include "base/json.h"
#include "base/protobuf.h"
#include "check/explain/js/map_elements.js.h"
#include "check/explain/map.h"
#include "harness/session/session.h"

namespace retake {
namespace {

// A box in a frame, in the screenshot's pixels.
v1::Rect InScreenshot(v1::Rect box, const FrameReading& frame, const v1::Screenshot& screenshot) {
  box.set_x(box.x() + frame.box.x() - screenshot.area().x());
  box.set_y(box.y() + frame.box.y() - screenshot.area().y());
  return ToPixels(box, screenshot);
}

}  // namespace

absl::StatusOr<v1::ElementMap> CaptureElementMap(Session& session, const v1::Screenshot& screenshot) {
  const v1::Rect& area = screenshot.area();
  const JsonObject view{{"x", area.x()}, {"y", area.y()}, {"width", area.width()}, {"height", area.height()}};
  ASSIGN_OR_RETURN(const auto frames,
                   session.ReadFrames(absl::StrCat("(", embedded::kMapElementsJs, ")(", SerializeJson(view), ")")));
  v1::ElementMap map;
  for (const FrameReading& frame : frames) {
    v1::ElementMap part;
    RETURN_IF_ERROR(FromJson(frame.json, part));
    for (v1::MappedElement& element : *part.mutable_elements()) {
      *element.mutable_box() = InScreenshot(element.box(), frame, screenshot);
      if (element.parent() != 0) element.set_parent(element.parent() + map.elements_size());
      element.set_style(element.style() + map.styles_size());
    }
    map.clear_properties();
    map.MergeFrom(part);
  }
  return map;
}

absl::StatusOr<std::vector<v1::Rect>> FindMasks(Session& session, const v1::Screenshot& screenshot,
                                                const std::vector<std::string>& selectors) {
  std::vector<v1::Rect> masks;
  for (const std::string& selector : selectors) {
    const auto frames =
        session.ReadFrames(absl::StrCat("({masks: ", CallExpression("findAll", {selector.c_str()}),
                                        ".map((element) => element.getBoundingClientRect().toJSON())})"));
    RETURN_IF_ERROR(WithContext(frames.status(), absl::StrCat("the mask ", selector)));
    for (const FrameReading& frame : *frames) {
      v1::ElementMap found;
      RETURN_IF_ERROR(FromJson(frame.json, found));
      for (const v1::Rect& box : found.masks()) {
        if (box.width() == 0 || box.height() == 0) continue;
        masks.push_back(InScreenshot(WithLetters(box), frame, screenshot));
      }
    }
  }
  return masks;
}

}  // namespace retake
