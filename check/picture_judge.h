#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "flow/flow.h"
#include "harness/session/session.h"
#include "retake/v1/element_map.pb.h"
#include "retake/v1/results.pb.h"

namespace retake {

// A picture, with what explains it.
struct MappedPicture {
  std::string png;
  // A stored element map, or nothing.
  std::string elements;
  // The map's masks were made by selectors that are masked still.
  bool masks_apply = true;
};

// What a run is judged against: its goldens, or an earlier run.
struct Reference {
  // The picture that has a golden's file name. NOT_FOUND if there is none.
  std::function<absl::StatusOr<MappedPicture>(const std::string& golden, const PictureRules& rules)> find;
  // The same for the text of an outline.
  std::function<absl::StatusOr<std::string>(const std::string& golden)> find_outline;
  // What made the pictures, and their known errors and events. Empty if there are no goldens yet.
  v1::GoldenSet set;
  // Every pixel counts even where there is a reason for noise, unless the flow or the step says `exact: false`.
  bool exact = false;
  // Where `find` looks, for errors to name.
  std::filesystem::path folder;
};

// The pictures behind a step's verdict.
struct Evidence {
  MappedPicture actual;
  std::string expected_png;
  std::string difference_png;
};

// Judges the pictures of one run. Its warnings go to the run's result.
class PictureJudge {
 public:
  // The arguments must outlive it, and `run` must have its proposal's environment by the first step.
  PictureJudge(const Reference& reference, const std::string& base_url, v1::RunResult& run)
      : reference_(reference), base_url_(base_url), run_(run) {}

  // Judges a step while the session still shows it. Returns evidence if it does not pass, or with `keep_all`.
  absl::StatusOr<std::optional<Evidence>> Judge(const v1::Step& step, const PictureRules& rules, Session& session,
                                                bool keep_all, v1::StepResult& result);

 private:
  absl::Status Compare(const MappedPicture& expected, const v1::ElementMap& map, const v1::Step& step,
                       const PictureRules& rules, v1::StepResult& result, Evidence& evidence);

  const Reference& reference_;
  const std::string& base_url_;
  v1::RunResult& run_;
};

}  // namespace retake
