#include "cli/browser_arguments.h"

namespace retake::cli {

std::vector<Argument> BrowserArguments::After(std::vector<Argument> arguments) {
  arguments.insert(
      arguments.end(),
      {{"--browser", &browser_.executable, "The browser to start (default: RETAKE_BROWSER, or the best found)", "PATH"},
       {"--cdp", &browser_.cdp_url, "Attach to the running browser at this DevTools address", "URL"},
       {"--no-sandbox", &browser_.no_sandbox, "Turn the browser's sandbox off"},
       {"--browser-flag", &browser_.flags, "Add to the browser's command line, as --browser-flag=--name", "FLAG"},
       {"--fonts", &browser_.fonts_folder, "Let the browser see only the fonts in this folder", "DIR"},
       {.names = "--clock",
        .value = &clock_,
        .help = "Who moves the page's time (default: virtual, where the browser allows it)",
        .choices = {"virtual", "real"}}});
  return arguments;
}

SessionOptions BrowserArguments::Options() const {
  SessionOptions options{.browser = browser_};
  if (!clock_.empty()) options.clock = clock_ == "real" ? v1::CLOCK_REAL : v1::CLOCK_VIRTUAL;
  return options;
}

}  // namespace retake::cli
