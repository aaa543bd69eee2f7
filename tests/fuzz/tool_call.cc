#include "harness/actions/browser_action.h"
#include "harness/page/keys.h"
#include "tests/fuzz/input.h"

namespace retake {

void FuzzToolCall(absl::string_view input) {
  ParseBrowserAction(input, SizeFromText("1024x720").value()).IgnoreError();
  ParseChord(input).IgnoreError();
}

}  // namespace retake

FUZZ_WITH(retake::FuzzToolCall)
