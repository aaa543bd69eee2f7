#include "flow/import/import.h"

#include "tests/fuzz/input.h"

namespace retake {

void FuzzImport(absl::string_view input) { ImportRun(AsFile(input), {.url = "http://localhost/"}).IgnoreError(); }

}  // namespace retake

FUZZ_WITH(retake::FuzzImport)
