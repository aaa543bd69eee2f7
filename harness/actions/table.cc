#include "harness/actions/table.h"

#include <cmath>
#include <map>

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include "base/text.h"
#include "harness/actions/checks.h"
#include "harness/actions/expectation.h"
#include "harness/actions/mock_checks.h"
#include "harness/actions/perform.h"
#include "recorder/describe.h"

namespace retake {
namespace {

absl::Status CheckModifiers(const google::protobuf::RepeatedPtrField<std::string>& modifiers) {
  for (const std::string& modifier : modifiers) RETURN_IF_ERROR(ParseChord(modifier).status());
  return absl::OkStatus();
}

std::string WithModifiers(const google::protobuf::RepeatedPtrField<std::string>& modifiers) {
  return modifiers.empty() ? "" : " with " + absl::StrJoin(modifiers, "+");
}

constexpr int kMaxDragPoints = 1000;

// A row, in terms of the action's own message. Without `check` any arguments do, and without `words` the action is
// described by its target.
template <typename Arguments>
struct Row {
  ActionSpelling spelling;
  absl::Status (*check)(const Arguments& arguments, const v1::Size& viewport) = nullptr;
  std::string (*words)(const Arguments& arguments) = nullptr;

  // NOLINTNEXTLINE(google-explicit-constructor): each case of the table returns its row as it is written.
  operator ActionRow() const {
    const auto own = [](const v1::Action& action) -> const Arguments& {
      return dynamic_cast<const Arguments&>(*ArgumentsOf(action));
    };
    return {.perform = [own](Driver& driver, const v1::Action& action,
                             v1::Step& step) { return Perform(driver, own(action), step); },
            .check =
                [own, given = check](const v1::Action& action, const v1::Size& viewport) {
                  return given == nullptr ? absl::OkStatus() : given(own(action), viewport);
                },
            .words =
                [own, given = words](const v1::Action& action) {
                  if (given != nullptr) return given(own(action));
                  return TargetsOf(action).empty() ? std::string() : Describe(*TargetsOf(action).front());
                },
            .spelling = spelling};
  }
};

std::string PairWords(const v1::Point& point) { return absl::StrCat(point.x(), ",", point.y()); }

std::string TextWords(const auto& input) {
  if (input.secret()) return "a secret";
  return Quote(input.text());
}

std::string NetworkWords(const v1::ChangeNetwork& change) {
  std::vector<std::string> parts;
  if (change.reset()) parts.emplace_back("without the earlier mocks");
  if (change.mocks_size() == 1) parts.push_back("with a mock of " + Shorten(change.mocks(0).request(), 120));
  if (change.mocks_size() > 1) parts.push_back("with " + CountOf(change.mocks_size(), "mock"));
  if (change.has_offline()) parts.emplace_back(change.offline() ? "offline" : "online");
  if (change.has_latency_ms()) parts.push_back(absl::StrCat("with a latency of ", change.latency_ms(), "ms"));
  return absl::StrJoin(parts, ", ");
}

// The compiler demands a case for each kind, and a Perform for its message.
ActionRow MakeRow(v1::Action::KindCase kind) {
  using enum ActionSpelling::Value;
  const ActionSpelling::Alias coordinate{"coordinate", "target"};
  const ActionSpelling::Alias button{"button", "button"};
  switch (kind) {
    case v1::Action::kLaunch:
      return Row<v1::Launch>{{.short_form = "url",
                              .tool_arguments = {{"url", "url"}, {"size", "settings"}},
                              .needed_arguments = 1,
                              .help = "start afresh at url"},
                             [](auto& launch, auto&) {
                               RETURN_IF_ERROR(CheckAddress(launch.url(), "launch"));
                               return CheckSettings(launch.settings());
                             },
                             [](auto& launch) { return Shorten(launch.url(), 200); }};
    case v1::Action::kNavigate:
      return Row<v1::Navigate>{{.short_form = "url",
                                .tool_arguments = {{"url", "url"}},
                                .needed_arguments = 1,
                                .help = "open url, and stay logged in"},
                               [](auto& navigate, auto&) { return CheckAddress(navigate.url(), "navigate"); },
                               [](auto& navigate) { return Shorten(navigate.url(), 200); }};
    case v1::Action::kBack:
      return Row<v1::Back>{{.help = "go back"}};
    case v1::Action::kForward:
      return Row<v1::Forward>{{.help = "go forward"}};
    case v1::Action::kReload:
      return Row<v1::Reload>{{.help = "load the page again"}};
    case v1::Action::kTab:
      return Row<v1::ChooseTab>{
          {.short_form = "number",
           .tool_arguments = {{"text", "number"}, {"close", "close"}},
           .help = "list the tabs, or switch to or close the one whose number is in text"},
          [](auto& tab, auto&) { return Require(!tab.has_number() || tab.number() > 0, "tabs are numbered from 1"); },
          [](auto& tab) {
            const std::string number = tab.has_number() ? absl::StrCat(tab.number()) : "";
            return absl::StrCat(number, !tab.close() ? "" : number.empty() ? "(close)" : " (close)");
          }};
    case v1::Action::kClose:
      return Row<v1::Close>{{.short_form = "reason", .help = "close the browser"}};

    case v1::Action::kClick:
      return Row<v1::Click>{{.short_form = "target",
                             .value = kRequired,
                             .tool_arguments = {coordinate, button, {"count", "count"}, {"modifiers", "modifiers"}},
                             .needed_arguments = 1,
                             .help = "click"},
                            [](auto& click, auto&) {
                              RETURN_IF_ERROR(Require(click.has_target(), "click", kNeedsTarget));
                              RETURN_IF_ERROR(Require(click.count() <= 10, "a click's count must be from 1 to 10"));
                              RETURN_IF_ERROR(CheckModifiers(click.modifiers()));
                              return Require(v1::Button_IsValid(click.button()), "unknown mouse button");
                            },
                            [](auto& click) {
                              std::string words = Describe(click.target());
                              if (click.button() == v1::BUTTON_RIGHT) words += " (right)";
                              if (click.button() == v1::BUTTON_MIDDLE) words += " (middle)";
                              if (click.count() > 1) absl::StrAppend(&words, " ×", click.count());
                              return words + WithModifiers(click.modifiers());
                            }};
    case v1::Action::kHover:
      return Row<v1::Hover>{{.short_form = "target",
                             .value = kRequired,
                             .tool_arguments = {coordinate},
                             .needed_arguments = 1,
                             .help = "move the pointer"},
                            [](auto& hover, auto&) {
                              RETURN_IF_ERROR(CheckModifiers(hover.modifiers()));
                              return Require(hover.has_target(), "hover", kNeedsTarget);
                            },
                            [](auto& hover) { return Describe(hover.target()) + WithModifiers(hover.modifiers()); }};
    case v1::Action::kDrag:
      return Row<v1::Drag>{
          {.tool_arguments = {{"coordinate", "from"}, {"to", "to"}}, .needed_arguments = 2, .help = "drag and drop"},
          [](auto& drag, auto& viewport) {
            RETURN_IF_ERROR(
                Require(drag.via_size() <= kMaxDragPoints, "a drag may pass at most ", kMaxDragPoints, " points"));
            for (const v1::Point& point : drag.via()) RETURN_IF_ERROR(CheckPoint(point, viewport));
            RETURN_IF_ERROR(CheckModifiers(drag.modifiers()));
            return Require(drag.has_from() && drag.has_to(), "drag needs both from and to");
          },
          [](auto& drag) {
            return absl::StrCat(Describe(drag.from()), " to ", Describe(drag.to()), WithModifiers(drag.modifiers()));
          }};
    case v1::Action::kMouseDown:
      return Row<v1::MouseDown>{
          {.short_form = "target", .tool_arguments = {coordinate, button}, .help = "press a button"}};
    case v1::Action::kMouseUp:
      return Row<v1::MouseUp>{{.short_form = "target", .tool_arguments = {coordinate, button}, .help = "release it"}};
    case v1::Action::kWheel:
      return Row<v1::Wheel>{{.tool_arguments = {coordinate, {"delta_x", "delta_x"}, {"delta_y", "delta_y"}},
                             .help = "turn the mouse wheel"},
                            [](auto& wheel, auto&) {
                              RETURN_IF_ERROR(CheckModifiers(wheel.modifiers()));
                              return Require(std::isfinite(wheel.delta_x() + wheel.delta_y()),
                                             "a wheel's distance must be a finite number");
                            },
                            [](auto& wheel) {
                              return absl::StrCat("by ", wheel.delta_x(), ",", wheel.delta_y(),
                                                  WithModifiers(wheel.modifiers()));
                            }};

    case v1::Action::kType:
      return Row<v1::Type>{{.short_form = "text",
                            .value = kRequired,
                            .tool_arguments = {{"text", "text"}, {"secret", "secret"}},
                            .needed_arguments = 1,
                            .help = "type into what has the focus; a newline presses Enter"},
                           [](auto& type, auto&) {
                             RETURN_IF_ERROR(Require(!type.text().empty(), "type needs a text"));
                             return CheckSize(type.text().size(), kMaxTextSize, "the text");
                           },
                           TextWords};
    case v1::Action::kFill:
      return Row<v1::Fill>{{.flow_keys = {{"value", "text"}},
                            .tool_arguments = {coordinate, {"text", "text"}, {"secret", "secret"}},
                            .needed_arguments = 1,
                            .help = "replace a field's value, or choose an option"},
                           [](auto& fill, auto&) {
                             RETURN_IF_ERROR(Require(fill.has_target(), "fill", kNeedsTarget));
                             return CheckSize(fill.text().size(), kMaxTextSize, "the text");
                           },
                           [](auto& fill) { return absl::StrCat(Describe(fill.target()), " with ", TextWords(fill)); }};
    case v1::Action::kPress:
      return Row<v1::Press>{
          {.short_form = "key",
           .value = kRequired,
           .flow_keys = {{"text", "key"}},
           .tool_arguments = {{"text", "key"}},
           .needed_arguments = 1,
           .help = "press a key or a chord, such as Escape or Control+a"},
          [](auto& press, auto&) {
            RETURN_IF_ERROR(Require(!press.key().empty(), "press needs a key, such as Enter or Control+a"));
            RETURN_IF_ERROR(CheckSize(press.key().size(), 1024, "the chord"));
            return ParseChord(press.key()).status();
          },
          [](auto& press) { return press.key(); }};

    case v1::Action::kScrollDown:
      return Row<v1::ScrollDown>{{.short_form = "distance", .help = "scroll by most of a screen"}};
    case v1::Action::kScrollUp:
      return Row<v1::ScrollUp>{{.short_form = "distance", .help = "scroll back by as much"}};
    case v1::Action::kScrollTo:
      return Row<v1::ScrollTo>{{.short_form = "position",
                                .value = kRequired,
                                .tool_arguments = {{"coordinate", "position"}, {"selector", "target"}},
                                .needed_arguments = 1,
                                .help = "scroll the page, or an element, to this position"},
                               [](auto& scroll, auto&) {
                                 return Require(IsFinite(scroll.position()),
                                                "a scroll position must be a finite number");
                               },
                               [](auto& scroll) { return PairWords(scroll.position()); }};
    case v1::Action::kResize:
      return Row<v1::Resize>{
          {.short_form = "viewport",
           .flow_keys = {{"size", "viewport"}},
           .tool_arguments = {{"size", "viewport"}},
           .needed_arguments = 1,
           .help = "change the viewport"},
          [](auto& resize, auto&) { return CheckViewport(resize.viewport()); },
          [](auto& resize) { return absl::StrCat(resize.viewport().width(), "x", resize.viewport().height()); }};
    case v1::Action::kScreenshot:
      return Row<v1::TakeScreenshot>{
          {.short_form = "target",
           .tool_arguments = {{"selector", "target"}, {"full_page", "full_page"}},
           .help = "look again"},
          [](auto& screenshot, auto&) {
            return Require(!screenshot.full_page() || !screenshot.has_target(),
                           "a screenshot is of the full page or of one element, not both");
          },
          [](auto& screenshot) { return screenshot.full_page() ? "of the full page" : Describe(screenshot.target()); }};

    case v1::Action::kOutline:
      return Row<v1::ReadOutline>{
          {.short_form = "target",
           .tool_arguments = {{"selector", "target"}, {"text", "search"}, {"in_view", "in_view"}},
           .help = "outline the whole page or one element; text searches it"},
          [](auto& outline, auto&) { return CheckSize(outline.search().size(), 1024, "the search"); },
          [](auto& outline) {
            std::vector<std::string> words;
            if (outline.has_target()) words.push_back("of " + Describe(outline.target()));
            if (!outline.search().empty()) words.push_back("for " + Quote(outline.search()));
            return absl::StrJoin(words, " ");
          }};
    case v1::Action::kEvaluate:
      return Row<v1::Evaluate>{
          {.short_form = "script",
           .value = kRequired,
           .tool_arguments = {{"text", "script"}, {"selector", "target"}},
           .needed_arguments = 1,
           .help = "run JavaScript and get its value as JSON; a function is given the element"},
          [](auto& evaluate, auto&) {
            RETURN_IF_ERROR(Require(!absl::StripAsciiWhitespace(evaluate.script()).empty(), "evaluate needs a script"));
            return CheckSize(evaluate.script().size(), kMaxTextSize, "the script");
          },
          [](auto& evaluate) { return Quote(evaluate.script()); }};

    case v1::Action::kWait:
      return Row<v1::Wait>{{.short_form = "duration_ms",
                            .value = kRequired,
                            .tool_arguments = {{"duration_ms", "duration_ms"}},
                            .needed_arguments = 1,
                            .help = "let the page's time pass"},
                           nullptr,
                           [](auto& wait) { return absl::StrCat(wait.duration_ms(), "ms"); }};
    case v1::Action::kWaitFor:
      return Row<v1::WaitFor>{
          {.short_form = "target",
           .value = kRequired,
           .flow_keys = {{"timeout", "limit_ms"}},
           .tool_arguments = {{"selector", "target"}, {"hidden", "hidden"}},
           .needed_arguments = 1,
           .help = "wait until an element is visible, or hidden"},
          [](auto& wait, auto&) {
            return Require(wait.has_target() && !wait.target().has_point(),
                           "wait_for needs a selector, a text, a role, a test_id or a ref");
          },
          [](auto& wait) { return absl::StrCat(Describe(wait.target()), wait.hidden() ? " to go" : ""); }};

    case v1::Action::kUpload:
      return Row<v1::Upload>{{.short_form = "files",
                              .value = kRequired,
                              .flow_keys = {{"file", "files"}},
                              .tool_arguments = {{"files", "files"}, {"selector", "target"}},
                              .needed_arguments = 1,
                              .help = "give files to a file input, or to the chooser that has opened"},
                             [](auto& upload, auto&) { return CheckUpload(upload); },
                             [](auto& upload) {
                               return absl::StrJoin(
                                   upload.files(), ", ",
                                   [](std::string* out, const v1::UploadFile& file) { out->append(file.name()); });
                             }};
    case v1::Action::kNetwork:
      return Row<v1::ChangeNetwork>{
          {.tool_arguments = {{"offline", "offline"}, {"latency_ms", "latency_ms"}},
           .help = "go offline or online, or delay every response"},
          [](auto& change, auto&) {
            RETURN_IF_ERROR(Require(change.ByteSizeLong() > 0, "network needs mocks, reset, offline or a latency"));
            return CheckMocks(change.mocks());
          },
          NetworkWords};
    case v1::Action::kExpect:
      return Row<v1::Expect>{
          {.short_form = "target",
           .value = kRequired,
           .flow_keys = {{"timeout", "limit_ms"}},
           .tool_arguments = {{"selector", "target"},
                              {"text", "has_text"},
                              {"value", "value"},
                              {"count", "count"},
                              {"checked", "checked"},
                              {"enabled", "enabled"},
                              {"hidden", "hidden"},
                              {"url", "url"},
                              {"title", "title"},
                              {"download", "download"},
                              {"request", "request"},
                              {"json", "json"}},
           .help =
               "fail unless an element, the page, a download or a request such as POST /api/* is so; * is any text"},
          [](auto& expect, auto&) { return CheckExpectation(expect); },
          ExpectationWords};
    case v1::Action::kStory:
      return Row<v1::AwaitStory>{{.flow_keys = {{"timeout", "limit_ms"}}}};
    case v1::Action::KIND_NOT_SET:
      break;
  }
  return {};
}

const ActionRow& RowOfNumber(int number) {
  static const std::map<int, ActionRow> kRows = [] {
    std::map<int, ActionRow> rows;
    for (const auto* kind : ActionKinds())
      rows[kind->number()] = MakeRow(static_cast<v1::Action::KindCase>(kind->number()));
    return rows;
  }();
  return kRows.at(number);
}

}  // namespace

const ActionRow& RowOf(const v1::Action& action) { return RowOfNumber(action.kind_case()); }

const ActionRow& RowOf(const google::protobuf::FieldDescriptor& kind) { return RowOfNumber(kind.number()); }

std::string Describe(const v1::Action& action) {
  if (action.kind_case() == v1::Action::KIND_NOT_SET) return "an unknown action";
  const std::string words = RowOf(action).words(action);
  return absl::StrCat(ActionName(action), words.empty() ? "" : " ", words);
}

}  // namespace retake
