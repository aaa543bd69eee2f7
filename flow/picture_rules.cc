#include "flow/picture_rules.h"

#include <absl/strings/ascii.h>

#include "flow/values.h"
#include "harness/actions/selector_advice.h"

namespace retake::yaml {
namespace {

absl::Status ReadMask(const Node& mask, PictureRules& rules) {
  constexpr absl::string_view kWhat = "a selector, or a rectangle as x,y,width,height";
  const Node& node = mask.Find("selector") != nullptr && mask.children.size() == 1 ? mask.children[0] : mask;
  if (node.is_scalar() && !node.text.empty() && !absl::ascii_isdigit(node.text[0])) {
    RETURN_IF_ERROR(WithContext(RefuseForeignSelector(node.text), node.Place()));
    rules.masked_selectors.push_back(node.text);
    return absl::OkStatus();
  }
  ASSIGN_OR_RETURN(const std::vector<double> numbers, ReadNumbers(node, {"x", "y", "width", "height"}, kWhat));
  if (numbers[2] <= 0 || numbers[3] <= 0) return node.Expected(kWhat);
  v1::Rect& rectangle = rules.masked_rectangles.emplace_back();
  rectangle.set_x(numbers[0]);
  rectangle.set_y(numbers[1]);
  rectangle.set_width(numbers[2]);
  rectangle.set_height(numbers[3]);
  return absl::OkStatus();
}

absl::Status ReadCompare(const Node& entry, PictureRules& rules) {
  constexpr absl::string_view kWhat = "true, false, picture, outline or [picture, outline]";
  if (const absl::StatusOr<bool> compare = ReadBool(entry); compare.ok()) {
    rules.compare = *compare;
    if (!*compare) rules.outline = false;
    return absl::OkStatus();
  }
  if (entry.is_null()) return entry.Expected(kWhat);
  rules.compare = rules.outline = false;
  for (const Node* word : entry.Items()) {
    if (Fold(word->text) != "picture" && Fold(word->text) != "outline") return word->Expected(kWhat);
    (Fold(word->text) == "picture" ? rules.compare : rules.outline) = true;
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<bool> ReadPictureRule(const Node& entry, PictureRules& rules) {
  if (entry.Is("mask")) {
    if (entry.is_null()) return entry.Expected("a selector or a rectangle");
    const bool one_rectangle = entry.is_list() && entry.children.size() == 4 && ReadNumber(entry.children[0]).ok();
    for (const Node* mask : one_rectangle ? std::vector{&entry} : entry.Items())
      RETURN_IF_ERROR(ReadMask(*mask, rules));
  } else if (entry.Is("compare")) {
    RETURN_IF_ERROR(ReadCompare(entry, rules));
  } else if (entry.Is("exact")) {
    ASSIGN_OR_RETURN(rules.exact, ReadBool(entry));
  } else if (entry.Is("color_limit")) {
    ASSIGN_OR_RETURN(rules.color_limit, ReadWholeNumber(entry, 255));
  } else if (entry.Is("area_limit")) {
    ASSIGN_OR_RETURN(rules.area_limit, ReadWholeNumber(entry, INT32_MAX));
  } else {
    return false;
  }
  return true;
}

}  // namespace retake::yaml
