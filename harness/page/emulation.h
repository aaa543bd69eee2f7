#pragma once

#include <string>

#include "harness/page/tabs.h"

namespace retake {

// Gives every tab the device that the launch's settings describe, and every document their styles.
class Emulation {
 public:
  Emulation(PageContext& context, Tabs& tabs, std::string user_agent);

  // INVALID_ARGUMENT if the browser has refused a setting.
  const absl::Status& refusal() const { return refusal_; }

  // Gives every tab the viewport that the settings now hold.
  absl::Status Resize();

 private:
  void Prepare(const Target& target);
  void EmulateMedia(const Target& target);
  void EmulateDevice(const Tab& tab);
  void AddStyles(const Target& target);
  cdp::Connection::Pending SetViewport(const Tab& tab);

  PageContext& context_;
  Tabs& tabs_;
  std::string user_agent_;
  absl::Status refusal_;
};

}  // namespace retake
