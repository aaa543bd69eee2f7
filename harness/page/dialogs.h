#pragma once

#include <optional>

#include "harness/page/runtime.h"

namespace retake {

// Answers and reports what the page opens outside itself: dialogs, downloads, file choosers and pickers.
class Dialogs {
 public:
  // A file input whose chooser is open.
  struct Chooser {
    std::string frame_id;
    int64_t backend_node = 0;
  };

  Dialogs(PageContext& context, Tabs& tabs, Runtime& runtime);

  // The chooser that opened last, which then counts as closed.
  std::optional<Chooser> TakeChooser() { return std::exchange(chooser_, std::nullopt); }

 private:
  void Answer(const cdp::SessionId& session, const Json& dialog);

  PageContext& context_;
  std::optional<Chooser> chooser_;
};

// The key in PageContext::expected of a download that has yet to be announced.
inline constexpr char kExpectedDownload[] = "a download";

}  // namespace retake
