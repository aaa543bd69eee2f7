#include "harness/actions/browser_action.h"

#include <cmath>
#include <vector>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>

#include "base/text.h"
#include "harness/actions/browser_action_syntax.h"
#include "harness/actions/vocabulary.h"

namespace retake {
namespace {

constexpr char kActionNames[] =
    "launch, click, hover, type, press, scroll_down, scroll_up, resize, screenshot or close";

// Two numbers with one of `separators` between them, perhaps in brackets.
bool ParsePair(absl::string_view text, absl::string_view separators, double& first, double& second) {
  text = absl::StripAsciiWhitespace(text);
  if ((absl::StartsWith(text, "(") && absl::EndsWith(text, ")")) ||
      (absl::StartsWith(text, "[") && absl::EndsWith(text, "]"))) {
    text = text.substr(1, text.size() - 2);
  }
  const std::vector<absl::string_view> parts = absl::StrSplit(text, absl::ByAnyChar(separators));
  return parts.size() == 2 && absl::SimpleAtod(parts[0], &first) && absl::SimpleAtod(parts[1], &second) &&
         std::isfinite(first) && std::isfinite(second);
}

absl::StatusOr<v1::Target> ParseCoordinate(absl::string_view text, const v1::Size& viewport) {
  const size_t at = text.find('@');
  ASSIGN_OR_RETURN(const v1::Point point, PointFromText(text.substr(0, at)));
  if (at == absl::string_view::npos) return make::At(point.x(), point.y());
  ASSIGN_OR_RETURN(const v1::Size seen, SizeFromText(text.substr(at + 1)));
  return make::ScaledPoint(point.x(), point.y(), seen, viewport);
}

class CallReader {
 public:
  explicit CallReader(const BrowserActionArguments& arguments)
      : arguments_(arguments), name_(absl::AsciiStrToLower(Trimmed("action"))) {}

  absl::StatusOr<v1::Action> Read(const v1::Size& viewport) const {
    if (name_ == "launch") return ReadLaunch();
    if (name_ == "click" || name_ == "hover") {
      if (Trimmed("coordinate").empty()) return Needs("a coordinate, such as 450,300");
      ASSIGN_OR_RETURN(const v1::Target target, ParseCoordinate(Trimmed("coordinate"), viewport));
      return name_ == "click" ? make::Click(target) : make::Hover(target);
    }
    if (name_ == "type") return ReadType();
    if (name_ == "press") return Raw("text").empty() ? Needs("a key in text, such as Enter") : make::Press(Raw("text"));
    if (name_ == "resize") {
      if (Trimmed("size").empty() && Trimmed("width").empty()) return Needs("a size, such as 1280x720");
      ASSIGN_OR_RETURN(const v1::Size size, ReadSize());
      return make::Resize(size);
    }
    if (name_ == "scroll_down") return make::ScrollDown();
    if (name_ == "scroll_up") return make::ScrollUp();
    if (name_ == "screenshot") return make::Screenshot();
    if (name_ == "close") return make::Close();
    if (name_.empty()) return absl::InvalidArgumentError(absl::StrCat("the call needs an action: ", kActionNames));
    return absl::InvalidArgumentError(absl::StrCat("unknown action \"", Shorten(name_, 60), "\": use ", kActionNames));
  }

 private:
  absl::string_view Raw(absl::string_view name) const {
    const auto found = arguments_.find(std::string(name));
    return found == arguments_.end() ? absl::string_view() : found->second;
  }

  absl::string_view Trimmed(absl::string_view name) const { return absl::StripAsciiWhitespace(Raw(name)); }

  absl::StatusOr<v1::Action> Needs(absl::string_view what) const {
    return absl::InvalidArgumentError(absl::StrCat(name_, " needs ", what));
  }

  absl::StatusOr<v1::Action> ReadType() const {
    if (Raw("text").empty()) return Needs("text");
    bool secret = false;
    if (!Trimmed("secret").empty() && !absl::SimpleAtob(Trimmed("secret"), &secret))
      return Needs("true or false for secret");
    v1::Action action = make::Type(Raw("text"));
    action.mutable_type()->set_secret(secret);
    return action;
  }

  absl::StatusOr<v1::Size> ReadSize() const {
    if (!Trimmed("size").empty()) return SizeFromText(Trimmed("size"));
    // BOR fills in whichever side is missing.
    const auto side = [&](absl::string_view name, absl::string_view usual) {
      return Trimmed(name).empty() ? usual : Trimmed(name);
    };
    return SizeFromText(absl::StrCat(side("width", "1024"), "x", side("height", "720")));
  }

  absl::StatusOr<v1::Action> ReadLaunch() const {
    const absl::string_view url = Trimmed("url").empty() ? Trimmed("text") : Trimmed("url");
    if (url.empty()) return Needs("a url");
    v1::Action action = make::Launch(url);
    if (!Trimmed("size").empty() || !Trimmed("width").empty() || !Trimmed("height").empty()) {
      ASSIGN_OR_RETURN(*action.mutable_launch()->mutable_settings()->mutable_viewport(), ReadSize());
    }
    return action;
  }

  const BrowserActionArguments& arguments_;
  std::string name_;
};

}  // namespace

absl::StatusOr<v1::Size> SizeFromText(absl::string_view text) {
  double width = 0;
  double height = 0;
  if (ParsePair(text, ",xX", width, height)) return make::SizeOf(width, height);
  return absl::InvalidArgumentError(
      absl::StrCat("a size is a width and a height, such as 900x600, not \"", Shorten(text, 60), "\""));
}

absl::StatusOr<v1::Point> PointFromText(absl::string_view text) {
  double x = 0;
  double y = 0;
  if (ParsePair(text, ",", x, y)) return make::PointOf(x, y);
  return absl::InvalidArgumentError(
      absl::StrCat("a coordinate is two numbers, such as 450,300, not \"", Shorten(text, 60), "\""));
}

absl::StatusOr<v1::Action> BrowserActionFrom(const BrowserActionArguments& arguments, const v1::Size& viewport) {
  return CallReader(arguments).Read(viewport);
}

absl::StatusOr<v1::Action> ParseBrowserAction(absl::string_view call, const v1::Size& viewport) {
  if (absl::StartsWith(absl::StripLeadingAsciiWhitespace(call), "{")) {
    ASSIGN_OR_RETURN(const Json json, Json::Parse(call));
    ASSIGN_OR_RETURN(const BrowserActionArguments arguments, ArgumentsFromJson(json));
    return BrowserActionFrom(arguments, viewport);
  }
  const std::vector<BrowserActionTag> tags = FindBrowserActionTags(call);
  if (tags.empty()) {
    return absl::InvalidArgumentError(
        R"(found no call: write <browser_action action="scroll_down"/> or {"action": "scroll_down"})");
  }
  if (tags.size() > 1) {
    return absl::InvalidArgumentError(absl::StrCat("found ", tags.size(), " calls: send one at a time"));
  }
  RETURN_IF_ERROR(tags[0].arguments.status());
  return BrowserActionFrom(*tags[0].arguments, viewport);
}

}  // namespace retake
