#include "check/picture_judge.h"

#include <algorithm>

#include <absl/strings/str_cat.h>

#include "check/explain/edits.h"
#include "check/explain/explain.h"
#include "check/explain/map.h"
#include "check/explain/masks.h"
#include "check/golden_picture.h"
#include "check/summary.h"
#include "compare/wording.h"
#include "recorder/format.h"
#include "replay/picture_verdict.h"

namespace retake {

absl::StatusOr<std::optional<Evidence>> PictureJudge::Judge(const v1::Step& step, const PictureRules& rules,
                                                            Session& session, bool keep_all, v1::StepResult& result) {
  v1::Golden& golden = *run_.mutable_flow()->mutable_proposal()->add_goldens();
  golden.set_picture(result.golden());
  golden.mutable_masked_selectors()->Assign(rules.masked_selectors.begin(), rules.masked_selectors.end());
  const absl::StatusOr<MappedPicture> expected = reference_.find(result.golden(), rules);
  if (!absl::IsNotFound(expected.status())) RETURN_IF_ERROR(expected.status());
  const std::string& png = step.screenshot().data();
  const bool is_equal = expected.ok() && (expected->png == png || PictureIdOf(expected->png) == BlobId(png));
  // The usual case costs neither a decoding nor a look at the page.
  if (is_equal && !keep_all) return std::nullopt;

  // The pictures alone can give a verdict, so it does without a map that cannot be had.
  const v1::ElementMap none;
  v1::ElementMap map = CaptureElementMap(session, step.screenshot()).value_or(none);
  if (!rules.masked_selectors.empty()) {
    ASSIGN_OR_RETURN(const std::vector<v1::Rect> masks, FindMasks(session, step.screenshot(), rules.masked_selectors));
    map.mutable_masks()->Assign(masks.begin(), masks.end());
  }
  Evidence evidence{.actual = {.png = png, .elements = SerializeElementMap(map)}};
  if (!expected.ok()) {
    AddDifference(result, v1::OUTCOME_NEW, v1::ASPECT_PIXELS, "no golden yet");
  } else if (!is_equal) {
    RETURN_IF_ERROR(Compare(*expected, map, step, rules, result, evidence));
  }
  if (keep_all || !expected.ok() || !evidence.difference_png.empty()) return evidence;
  return std::nullopt;
}

absl::Status PictureJudge::Compare(const MappedPicture& expected, const v1::ElementMap& map, const v1::Step& step,
                                   const PictureRules& rules, v1::StepResult& result, Evidence& evidence) {
  const v1::Screenshot& screenshot = step.screenshot();
  const v1::GoldenSet& before = reference_.set;
  const v1::GoldenSet& now = run_.flow().proposal();
  const std::string reason_for_noise =
      rules.exact == false ? "the flow says `exact: false`"
                           : ReasonForNoise(step, {before.clock(), before.platform()}, {now.clock(), now.platform()});
  const absl::StatusOr<v1::ElementMap> expected_map = ParseElementMap(expected.elements);
  CompareOptions options{.exact = rules.exact.value_or(reference_.exact || reason_for_noise.empty()),
                         .actual_masks = {map.masks().begin(), map.masks().end()},
                         .color_limit = rules.color_limit.value_or(0),
                         .area_limit = rules.area_limit.value_or(0),
                         .expected_name = reference_.folder / result.golden()};
  if (expected_map.ok()) {
    options.masks = FindNewPorts(*expected_map, map, base_url_);
    options.expected_masks = expected.masks_apply
                                 ? std::vector(expected_map->masks().begin(), expected_map->masks().end())
                                 : MasksInCommon(*expected_map, map);
    options.edited = FindEdits(*expected_map, map);
  }
  for (const v1::Rect& rectangle : rules.masked_rectangles) options.masks.push_back(ToPixels(rectangle, screenshot));
  std::vector<v1::Rect> hidden = options.masks;
  std::ranges::copy(options.actual_masks, std::back_inserter(hidden));

  ASSIGN_OR_RETURN(const PictureVerdict verdict, JudgePictures(expected.png, screenshot.data(), options));
  v1::Comparison& comparison = *result.mutable_comparison() = verdict.comparison;
  if (std::ranges::any_of(hidden, std::bind_front(IsNearlyCovered, comparison.actual_size()))) {
    WarnOfStep(run_, step.index(), "a mask hides nearly all of the picture");
  }
  if (comparison.same() && verdict.only_noise) {
    result.set_within_noise(reason_for_noise);
    WarnOfStep(run_, step.index(), "the picture passed within noise, since " + reason_for_noise);
  }
  if (comparison.same()) return absl::OkStatus();

  if (verdict.only_noise && before.browser() != now.browser()) {
    WarnOfStep(run_, step.index(), "the picture differs only by noise, as is usual after a browser upgrade");
  }
  if (expected_map.ok()) {
    Explain(*expected_map, map, hidden, comparison);
  } else {
    run_.add_warnings(absl::StrCat(options.expected_name, ": its ", kElementMapExtension,
                                   " file is missing or damaged, so no cause can be named"));
  }
  AddDifference(result, v1::OUTCOME_DIFFERENT, v1::ASPECT_PIXELS, SummarizeComparison(comparison));
  evidence.expected_png = expected.png;
  options.exact = verdict.draw_exactly;
  ASSIGN_OR_RETURN(evidence.difference_png, DrawDifference(expected.png, screenshot.data(), options));
  return absl::OkStatus();
}

}  // namespace retake
