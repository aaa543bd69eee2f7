#include "harness/driver/brief_texts.h"

#include <absl/strings/str_cat.h>

namespace retake {
namespace {

// A look costs a pass over all new texts, so most ticks go without one.
constexpr int64_t kLookPeriodMs = 6 * kTickMs;
constexpr int kMaxTexts = 5;
constexpr size_t kMaxQuote = 200;

}  // namespace

void BriefTexts::NoteTimeToPass(int64_t ms) {
  unseen_ms_ += ms;
  if (unseen_ms_ < kLookPeriodMs) return;
  const std::string look = CallExpression("dom.lookAtTexts", {std::exchange(unseen_ms_, 0)});
  for (const Frame& frame : tabs_.current()->frames) {
    if (frame.isolated.context != 0) runtime_.Start(frame.isolated, look);
  }
}

absl::Status BriefTexts::Report() {
  unseen_ms_ = 0;
  int count = 0;
  for (const Frame& frame : std::vector(tabs_.current()->frames)) {
    const std::vector<Json> texts = dom_.Call({frame}, "takeBriefTexts").value_or(Json()).items();
    if (texts.empty()) continue;
    const absl::StatusOr<Dom::PlacedFrame> placed = dom_.PlaceFrame(frame);
    for (const Json& text : texts) {
      if (!placed.ok() || ++count > kMaxTexts) break;
      context_.journal.NoteShownBriefly(
          absl::StrCat("\"", context_.journal.Clean(text["text"].view(), kMaxQuote), "\""),
          placed->ToViewport(ToRect(text["box"])));
    }
  }
  return context_.cdp.failure();
}

}  // namespace retake
