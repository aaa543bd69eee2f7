#include "flow/import/assemble.h"

#include <algorithm>

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>

#include "base/text.h"
#include "flow/import/screen.h"
#include "flow/import/start.h"
#include "harness/actions/table.h"
#include "harness/actions/validate.h"
#include "recorder/describe.h"

namespace retake::import {
namespace {

// Adds prose to a comment, as short lines with no blank ones.
void AppendComment(std::string& comment, absl::string_view prose) {
  constexpr size_t kWidth = 100;
  constexpr size_t kLongest = 2000;
  const std::string text = Shorten(prose, kLongest);
  for (const absl::string_view paragraph : absl::StrSplit(text, absl::ByAnyChar("\r\n"))) {
    size_t column = kWidth;
    for (const absl::string_view word : absl::StrSplit(paragraph, absl::ByAnyChar(" \t"), absl::SkipEmpty())) {
      const bool fits = column + word.size() < kWidth;
      absl::StrAppend(&comment, comment.empty() ? "" : fits ? " " : "\n", Printable(word));
      column = (fits ? column + 1 : 0) + word.size();
    }
  }
}

// Takes the action from each step that a session would refuse.
void OmitRefusedSteps(Draft& draft) {
  v1::Size viewport = draft.settings.viewport();
  bool closed = false;
  for (DraftStep& drafted : draft.steps) {
    v1::Action& action = drafted.step.action;
    if (!HasAction(drafted)) continue;
    const absl::Status status = closed && !action.has_launch() ? absl::FailedPreconditionError("the browser is closed")
                                                               : ValidateAction(action, viewport);
    if (!status.ok()) {
      drafted.problem = absl::StrCat(Describe(action), ": ", status.message());
      action.Clear();
      continue;
    }
    closed = action.has_close();
    const bool takes_default = action.has_launch() && !action.launch().settings().has_viewport();
    viewport = takes_default ? draft.settings.viewport() : ViewportAfter(action, viewport);
  }
}

absl::Status NoBrowserStep(const Draft& draft) {
  constexpr size_t kMostListed = 10;
  std::string message = "found no browser step";
  if (!draft.steps.empty()) {
    message += " that can be converted";
  } else if (!draft.other_tools.empty()) {
    absl::StrAppend(&message, ": the agent called only ", Shorten(absl::StrJoin(draft.other_tools, ", "), 200));
  } else {
    message += ". docs/importing.md lists the formats that Retake reads";
  }
  for (size_t i = 0; i < std::min(draft.steps.size(), kMostListed); ++i) {
    absl::StrAppend(&message, "\n  ", draft.steps[i].place, ": ", draft.steps[i].problem);
  }
  return absl::InvalidArgumentError(message);
}

}  // namespace

absl::StatusOr<ImportedRun> Assemble(Draft draft, absl::string_view source, const ImportOptions& options) {
  if (draft.steps.size() > kMaxImportSteps) {
    return absl::ResourceExhaustedError(absl::StrCat("it has more than ", kMaxImportSteps, " steps"));
  }
  FollowAddressBar(draft);
  RETURN_IF_ERROR(FitToPage(draft, options));
  OmitRefusedSteps(draft);
  if (std::ranges::none_of(draft.steps, HasAction)) return NoBrowserStep(draft);
  RETURN_IF_ERROR(BeginWithLaunch(draft, options.url));
  ShareViewport(draft);

  ImportedRun run{.format = draft.format, .viewport_is_guess = draft.viewport_is_guess};
  run.flow.settings = draft.settings;
  run.flow.password_variable = draft.password_variable;
  std::string comment;
  for (DraftStep& drafted : draft.steps) {
    AppendComment(comment, drafted.step.comment);
    if (!drafted.problem.empty()) {
      const std::string message = HasAction(drafted) ? drafted.problem : "left out " + drafted.problem;
      run.problems.push_back({drafted.place.empty() ? "line 1" : drafted.place, message});
      AppendComment(comment, absl::StrCat("(", run.problems.back().place, ": ", message, ")"));
    }
    if (!HasAction(drafted)) continue;
    drafted.step.comment = std::exchange(comment, "");
    run.flow.steps.push_back(std::move(drafted.step));
    if (drafted.picture) run.pictures[run.flow.steps.size()] = *std::move(drafted.picture);
  }

  AppendComment(run.flow.comment, absl::StrCat("Imported from ", source, " (", draft.format, ")."));
  if (!draft.task.empty()) AppendComment(run.flow.comment, "Task: " + Shorten(draft.task, 400));
  if (!draft.other_tools.empty()) {
    AppendComment(run.flow.comment, "Other tools that the agent called: " + absl::StrJoin(draft.other_tools, ", "));
  }
  AppendComment(comment, draft.last_words);
  if (!comment.empty()) absl::StrAppend(&run.flow.comment, "\n\nAfter the last step:\n", comment);
  return run;
}

}  // namespace retake::import
