#include "replay/loops.h"

#include <algorithm>
#include <cmath>
#include <optional>

namespace retake {
namespace {

// An agent that tries again seldom picks the very same pixel.
bool IsSameAttempt(const v1::Step& one, const v1::Step& other) {
  constexpr double kNearby = 10;
  const v1::Target& a = one.action().click().target();
  const v1::Target& b = other.action().click().target();
  if (a.has_point() && b.has_point()) {
    return one.element().selector() == other.element().selector() &&
           std::hypot(a.point().x() - b.point().x(), a.point().y() - b.point().y()) <= kNearby;
  }
  // Each launch has its own time and seed.
  if (one.action().has_launch()) return one.action().launch().url() == other.action().launch().url();
  return one.action().SerializeAsString() == other.action().SerializeAsString();
}

bool IsOftenRepeated(const v1::Step& step) {
  const v1::Action& action = step.action();
  return action.has_scroll_down() || action.has_scroll_up() || action.has_wheel() || action.has_wait() ||
         action.has_press() || action.has_screenshot();
}

std::optional<Loop> LoopAt(const std::vector<v1::Step>& steps, size_t first) {
  constexpr size_t kLongestPeriod = 4;
  for (size_t period = 1; period <= kLongestPeriod; ++period) {
    size_t end = first + period;
    while (end < steps.size() && IsSameAttempt(steps[end], steps[end - period])) ++end;
    const size_t repeats = (end - first) / period;
    if (repeats < 3) continue;
    const size_t last = first + repeats * period - 1;
    const bool is_stuck = steps[last].screenshot().blob_id() == steps[last - period].screenshot().blob_id();
    if (is_stuck || (repeats > 3 && !std::all_of(&steps[first], &steps[first + period], IsOftenRepeated))) {
      return Loop{first, period, repeats, is_stuck};
    }
  }
  return std::nullopt;
}

}  // namespace

std::vector<Loop> FindLoops(const std::vector<v1::Step>& steps) {
  std::vector<Loop> loops;
  for (size_t at = 0; at < steps.size();) {
    const std::optional<Loop> loop = LoopAt(steps, at);
    if (loop) loops.push_back(*loop);
    at += loop ? loop->period * loop->repeats : 1;
  }
  return loops;
}

}  // namespace retake
