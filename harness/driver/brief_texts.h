#pragma once

#include "harness/page/dom.h"

namespace retake {

// Reports the texts that appear and go again within a step, through js/isolated/brief_texts.js.
class BriefTexts {
 public:
  BriefTexts(PageContext& context, Tabs& tabs, Runtime& runtime, Dom& dom)
      : context_(context), tabs_(tabs), runtime_(runtime), dom_(dom) {}

  // Call it before the clock moves, while the page shows what it will show for that time.
  void NoteTimeToPass(int64_t ms);

  // Notes them in the journal, and begins anew.
  absl::Status Report();

 private:
  PageContext& context_;
  Tabs& tabs_;
  Runtime& runtime_;
  Dom& dom_;
  // The page time since the last look.
  int64_t unseen_ms_ = 0;
};

}  // namespace retake
