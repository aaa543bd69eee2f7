// A run of BOR, Cline, Roo Code or Kilo Code. They differ in their usual viewport and in how far they scroll.

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>

#include "flow/import/formats.h"
#include "harness/actions/browser_action_syntax.h"
#include "harness/actions/vocabulary.h"

namespace retake::import {
namespace {

constexpr uint32_t kFixedScroll = 600;

absl::StatusOr<v1::Action> ActionOfCall(const Call& call, const v1::Size& viewport) {
  ASSIGN_OR_RETURN(const BrowserActionArguments arguments, ArgumentsFromJson(call.arguments));
  return BrowserActionFrom(arguments, viewport);
}

// The size in "x,y@WxH", which is that of the picture that the model saw.
std::optional<v1::Size> SizeInCoordinate(const Call& call) {
  const absl::string_view coordinate = call.arguments["coordinate"].view();
  if (!absl::StrContains(coordinate, '@')) return std::nullopt;
  const absl::StatusOr<v1::Size> size = SizeFromText(coordinate.substr(coordinate.find('@') + 1));
  return size.ok() ? std::optional(*size) : std::nullopt;
}

}  // namespace

bool PrepareBrowserActions(const Conversation& conversation, RunBuilder& run) {
  run.draft().format = "browser_action";
  conversation.looks_like_bor ? run.GuessViewport(1024, 720) : run.GuessViewport(900, 600);

  bool is_roo = conversation.looks_like_roo;
  bool has_first_size = true;
  std::optional<v1::Size> named_size;
  for (const Call& call : conversation.calls) {
    if (call.tool != Tool::kBrowserAction) continue;
    const v1::Action action = ActionOfCall(call, run.viewport()).value_or(v1::Action());
    if (action.has_launch() || action.has_resize())
      has_first_size = action.has_launch() && !action.launch().has_settings();
    if (has_first_size && ShowsPage(call.picture)) run.SetViewport(call.picture->size);
    if (has_first_size && !named_size) named_size = SizeInCoordinate(call);
    is_roo = is_roo || action.has_hover() || action.has_press() || action.has_resize() || action.has_screenshot() ||
             SizeInCoordinate(call);
  }
  if (conversation.screen) run.SetViewport(*conversation.screen);
  // The model's picture may have been scaled down, so this is no more than a guess.
  if (named_size && named_size->width() >= run.viewport().width())
    run.GuessViewport(named_size->width(), named_size->height());
  return is_roo && !conversation.looks_like_bor;
}

void ConvertBrowserAction(const Call& call, bool scrolls_by_viewport, RunBuilder& run) {
  run.Convert(call.place, "a call", call.arguments, [&](Fields& fields) {
    v1::Action action = fields.Take(ActionOfCall(call, run.viewport()));
    const uint32_t height = run.viewport().height();
    const uint32_t distance = scrolls_by_viewport ? height : kFixedScroll;
    // Retake's own scroll is five sixths of the viewport.
    if (distance * 6 != height * 5) {
      if (action.has_scroll_down()) action = make::ScrollDown(distance);
      if (action.has_scroll_up()) action = make::ScrollUp(distance);
    }
    run.Add(std::move(action));
  });
}

}  // namespace retake::import
