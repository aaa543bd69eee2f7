#include "harness/site/server_output.h"

#include "tests/fuzz/input.h"

namespace retake {

void FuzzServerOutput(absl::string_view input) {
  ServerOutput output;
  output.Append(input.substr(0, input.size() / 2));
  output.Append(input.substr(input.size() / 2));
  output.LocalUrls();
  output.LastLines(3);
}

}  // namespace retake

FUZZ_WITH(retake::FuzzServerOutput)
