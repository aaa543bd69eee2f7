#include "cli/viewport_argument.h"

#include "harness/actions/browser_action.h"
#include "harness/actions/validate.h"

namespace retake::cli {

absl::StatusOr<v1::Settings> SettingsWithViewport(const std::string& viewport) {
  const absl::StatusOr<v1::Action> launch =
      BrowserActionFrom({{"action", "launch"}, {"url", "about:blank"}, {"size", viewport}}, {});
  RETURN_IF_ERROR(WithContext(launch.ok() ? ValidateAction(*launch, {}) : launch.status(), "--viewport"));
  return launch->launch().settings();
}

}  // namespace retake::cli
