#include "check/explain/masks.h"

#include <algorithm>

#include <absl/strings/match.h>

#include "check/explain/map.h"
#include "check/explain/survey.h"
#include "compare/rect.h"
#include "harness/network/url.h"

namespace retake {

std::vector<v1::Rect> MasksInCommon(const v1::ElementMap& expected, const v1::ElementMap& actual) {
  std::vector<v1::Rect> common;
  std::ranges::copy_if(expected.masks(), std::back_inserter(common), [&](const v1::Rect& old) {
    return std::ranges::any_of(
        actual.masks(), [&](const v1::Rect& mask) { return !(elements::ToBox(old) & elements::ToBox(mask)).empty(); });
  });
  return common;
}

std::vector<v1::Rect> FindNewPorts(const v1::ElementMap& expected, const v1::ElementMap& actual,
                                   absl::string_view site) {
  const std::string origin(OriginOf(site));
  if (WithoutLoopbackPorts(origin) == origin) return {};
  const std::string port = origin.substr(origin.rfind(':') + 1);

  const elements::ElementTree before(expected);
  const elements::ElementTree after(actual);
  const std::vector<elements::Cause> causes = elements::SurveyMaps(before, after).causes;
  std::vector<v1::Rect> boxes;
  for (const elements::Cause& cause : causes) {
    const auto reaches_it = [&](const elements::Cause& other) {
      return !other.only_port && !((other.places.before | other.places.after) & cause.places.after).empty();
    };
    if (!cause.only_port || !absl::StrContains(cause.text, port) || !cause.node->children.empty() ||
        std::ranges::any_of(causes, reaches_it))
      continue;
    for (const cv::Rect2d& place : {cause.places.before, cause.places.after})
      boxes.push_back(WithLetters(compare::ToRect(place)));
  }
  return boxes;
}

bool IsMostlyUnder(const v1::Rect& box, const v1::Rect& mask) {
  return 2 * (elements::ToBox(box) & elements::ToBox(mask)).area() > elements::ToBox(box).area();
}

bool IsNearlyCovered(const v1::Size& picture, const v1::Rect& mask) {
  const cv::Rect2d whole(0, 0, picture.width(), picture.height());
  return (whole & elements::ToBox(mask)).area() > 0.9 * whole.area();
}

}  // namespace retake
