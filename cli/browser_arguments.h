#pragma once

#include <string>
#include <vector>

#include "cli/command.h"
#include "harness/session/session_options.h"

namespace retake::cli {

// The arguments of every command that drives a browser.
class BrowserArguments {
 public:
  // Returns `arguments` with --browser, --cdp, --no-sandbox, --browser-flag, --fonts and --clock after them.
  std::vector<Argument> After(std::vector<Argument> arguments);

  // Session options with the browser and the clock set.
  SessionOptions Options() const;

 private:
  BrowserOptions browser_;
  std::string clock_;
};

}  // namespace retake::cli
