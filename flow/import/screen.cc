#include "flow/import/screen.h"

#include <algorithm>
#include <array>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/strip.h>

#include "harness/actions/vocabulary.h"

namespace retake::import {
namespace {

constexpr std::array<std::pair<int, int>, 6> kCommonScreens = {
    {{1024, 768}, {1280, 800}, {1366, 768}, {1440, 900}, {1920, 1080}, {2560, 1440}}};

bool Presses(const v1::Action& action, std::initializer_list<absl::string_view> keys) {
  return std::ranges::count(keys, absl::AsciiStrToLower(action.press().key())) > 0;
}

bool LooksLikeUrl(absl::string_view text) {
  return !absl::StrContains(text, ' ') && text.find_first_of(".:") != absl::string_view::npos;
}

// The points of an action that are positions in the viewport.
std::vector<v1::Point*> ViewportPoints(v1::Action& action) {
  std::vector<v1::Point*> points;
  const auto add = [&](v1::Target* target) {
    if (target->has_point()) points.push_back(target->mutable_point());
  };
  if (action.click().has_target()) add(action.mutable_click()->mutable_target());
  if (action.hover().has_target()) add(action.mutable_hover()->mutable_target());
  if (action.wheel().has_target()) add(action.mutable_wheel()->mutable_target());
  if (action.mouse_down().has_target()) add(action.mutable_mouse_down()->mutable_target());
  if (action.mouse_up().has_target()) add(action.mutable_mouse_up()->mutable_target());
  if (action.has_drag()) {
    add(action.mutable_drag()->mutable_from());
    add(action.mutable_drag()->mutable_to());
    for (v1::Point& point : *action.mutable_drag()->mutable_via()) points.push_back(&point);
  }
  return points;
}

void GrowToHold(v1::Size& viewport, const v1::Point& point) {
  if (point.x() < viewport.width() && point.y() < viewport.height()) return;
  for (const auto& [width, height] : kCommonScreens) {
    if (width < std::max<double>(viewport.width(), point.x() + 1)) continue;
    if (height < std::max<double>(viewport.height(), point.y() + 1)) continue;
    viewport = *make::SizeOf(width, height);
    return;
  }
}

}  // namespace

void FollowAddressBar(Draft& draft) {
  std::vector<DraftStep>& steps = draft.steps;
  const auto next_act = [&](size_t at) {
    ++at;
    while (at < steps.size() && OnlyLooks(steps[at].step.action)) ++at;
    return at;
  };
  for (size_t focus = 0; focus < steps.size(); ++focus) {
    if (!Presses(steps[focus].step.action, {"ctrl+l", "control+l", "cmd+l", "meta+l", "super+l"})) continue;
    const size_t typing = next_act(focus);
    if (typing == steps.size()) return;
    absl::string_view url = steps[typing].step.action.type().text();
    const size_t enter = absl::ConsumeSuffix(&url, "\n") ? typing : next_act(typing);
    if (!LooksLikeUrl(url) || enter == steps.size()) continue;
    if (enter != typing && !Presses(steps[enter].step.action, {"enter", "return"})) continue;

    DraftStep& merged = steps[focus];
    merged.step.action = make::Navigate(url);
    merged.picture = std::move(steps[enter].picture);
    for (size_t at = focus + 1; at <= enter; ++at) absl::StrAppend(&merged.step.comment, "\n", steps[at].step.comment);
    merged.step.comment += "\n(typed into the address bar)";
    steps.erase(steps.begin() + static_cast<ptrdiff_t>(focus + 1), steps.begin() + static_cast<ptrdiff_t>(enter + 1));
  }
}

absl::Status FitToPage(Draft& draft, const ImportOptions& options) {
  v1::Size& viewport = *draft.settings.mutable_viewport();
  bool guessing = draft.viewport_is_guess;
  for (DraftStep& drafted : draft.steps) {
    v1::Action& action = drafted.step.action;
    guessing = guessing && !action.has_resize() && !action.launch().settings().has_viewport();
    for (v1::Point* point : ViewportPoints(action)) {
      if (guessing) GrowToHold(viewport, *point);
      *point = make::PointOf(point->x() - options.offset.x(), point->y() - options.offset.y());
    }
  }
  if (options.viewport) return absl::OkStatus();
  const absl::StatusOr<v1::Size> page =
      make::SizeOf(viewport.width() - options.offset.x(), viewport.height() - options.offset.y());
  RETURN_IF_ERROR(WithContext(page.status(), "what --offset leaves of the screen"));
  viewport = *page;
  return absl::OkStatus();
}

void ShareViewport(Draft& draft) {
  std::vector<v1::Launch*> launches;
  for (DraftStep& drafted : draft.steps) {
    if (drafted.step.action.has_launch()) launches.push_back(drafted.step.action.mutable_launch());
  }
  if (!std::ranges::all_of(launches, &v1::Launch::has_settings)) return;
  const v1::Size shared = launches.front()->settings().viewport();
  *draft.settings.mutable_viewport() = shared;
  draft.viewport_is_guess = false;
  for (v1::Launch* launch : launches) {
    const v1::Size& own = launch->settings().viewport();
    if (own.width() == shared.width() && own.height() == shared.height()) launch->clear_settings();
  }
}

}  // namespace retake::import
