#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include <absl/container/flat_hash_set.h>

#include "harness/page/dom.h"
#include "harness/page/outline.h"

namespace retake {

// Reads outlines of the current tab through js/isolated/outline.js, and joins those of its frames. They hold no secret.
//
// An element gets its ref in the first outline that shows it, so a replay has the same refs if it reads the same
// outlines.
class Outliner {
 public:
  Outliner(PageContext& context, Tabs& tabs, Runtime& runtime, Dom& dom)
      : context_(context), tabs_(tabs), runtime_(runtime), dom_(dom) {}

  // The outline of `subject`, or else of the page.
  absl::StatusOr<Outline> Read(const std::optional<Dom::Subject>& subject, bool only_in_view);

  // Gives `step` the outline that its action asks for, if any. Call it once the page has settled.
  absl::Status Report(const v1::Action& action, v1::Step& step);

  // Whether a step is to have the outline of what is in view.
  bool IsWanted(const v1::Action& action) const {
    return action.with_outline() != v1::OUTLINE_MODE_UNSPECIFIED || context_.settings.outlines();
  }

  // Whether a ref, whose element may be gone, was that of a field for secrets or was never handed out.
  bool MayBeSecretField(const std::string& ref) const { return !plain_refs_.contains(ref); }

 private:
  // `view` is a box in the frame's viewport, or null for all of its document.
  absl::StatusOr<Outline> ReadFrame(const Frame& frame, bool of_subject, const boost::json::value& view);
  absl::Status ReportAsked(const v1::ReadOutline& asked, v1::Step& step);
  absl::Status ReportView(bool may_abridge, v1::Step& step);

  PageContext& context_;
  Tabs& tabs_;
  Runtime& runtime_;
  Dom& dom_;
  int64_t ref_count_ = 0;
  absl::flat_hash_set<std::string> plain_refs_;
  // The view that was last reported, and what names its tab, its document and its URL.
  Outline last_view_;
  std::string last_page_;
};

}  // namespace retake
