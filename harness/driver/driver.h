#pragma once

#include <memory>

#include "harness/chromium/browser.h"
#include "harness/driver/settler.h"
#include "harness/page/dialogs.h"
#include "harness/page/downloads.h"
#include "harness/page/emulation.h"
#include "harness/page/finger.h"
#include "harness/page/frames.h"
#include "harness/page/mouse.h"
#include "harness/page/outliner.h"
#include "harness/page/storage.h"

namespace retake {

// One launch: a browser, and all that watches and drives it. The members listen to the browser in this order.
struct Driver {
  // `settings` has its defaults filled in. The other arguments must outlive it.
  Driver(std::unique_ptr<Browser> opened, const v1::Settings& settings, Sources& sources, Secrets& session_secrets,
         StepTimer& timer);

  // Opens the first tab. INVALID_ARGUMENT if the browser refuses a setting.
  absl::Status Open(bool replaying);

  // Sets the rules and the deadline of a step.
  void BeginStep(const v1::Action& action);

  // Lets the page run between steps, by the session's own rules.
  void EndStep();

  // Whether the page waits for a style or a script that has not come. The browser then gives no picture of it.
  bool IsRenderBlocked() const;
  // Whether the page has yet to get a style or a script that it needs, drawn or not.
  bool LacksStyleOrScript() const;

  std::unique_ptr<Browser> browser;
  Secrets& secrets;
  PageContext context;
  Tabs tabs;
  Frames frames;
  Runtime runtime;
  Console console;
  std::unique_ptr<Clock> clock;
  Lines lines;
  Requests requests;
  Streams streams;
  Gate gate;
  Emulation emulation;
  Storage storage;
  Dialogs dialogs;
  Downloads downloads;
  Dom dom;
  Outliner outliner;
  Input input;
  Keyboard keyboard;
  Mouse mouse;
  Finger finger;
  BriefTexts brief_texts;
  Settler settler;
};

}  // namespace retake
