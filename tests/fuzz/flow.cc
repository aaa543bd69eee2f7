#include <absl/strings/match.h>

#include "flow/reader.h"
#include "tests/fuzz/input.h"

namespace retake {

void FuzzFlow(absl::string_view input) {
  // A flow names files to load. Without a slash it can name none outside the empty folder.
  if (absl::StrContains(input, '/') || absl::StrContains(input, '\\')) return;
  static const std::filesystem::path path = AsFile("");
  ParseFlow(input, path).IgnoreError();
}

}  // namespace retake

FUZZ_WITH(retake::FuzzFlow)
