#pragma once

#include <cstdint>

#include "base/files.h"

// Makes `function` the fuzzer's entry point. It takes the bytes as a string_view.
#ifdef RETAKE_FUZZ
#define FUZZ_WITH(function)                                                 \
  extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) { \
    function({reinterpret_cast<const char*>(data), size});                  \
    return 0;                                                               \
  }
#else
#define FUZZ_WITH(function)
#endif

namespace retake {

// The path of a file, in an otherwise empty folder, that holds `input` until the next call.
inline std::filesystem::path AsFile(absl::string_view input) {
  static const TemporaryFolder folder = TemporaryFolder::Create("retake-fuzz-").value();
  std::filesystem::path path = folder.path() / "input";
  if (!WriteFile(path, input).ok()) std::abort();
  return path;
}

}  // namespace retake
