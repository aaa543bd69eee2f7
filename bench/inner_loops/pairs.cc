// The comparator on each pair of the pairs.tsv in the folder that RETAKE_BENCH_PAIRS names, if it names one.

#include <filesystem>
#include <fstream>

#include <absl/strings/str_cat.h>
#include <benchmark/benchmark.h>

#include "base/files.h"
#include "replay/diff/compare.h"

namespace retake {
namespace {

void CompareFiles(benchmark::State& state, const std::filesystem::path& first, const std::filesystem::path& second) {
  constexpr size_t kMaxBytes = size_t{1} << 26;
  const std::string expected = ReadFile(first, kMaxBytes).value();
  const std::string actual = ReadFile(second, kMaxBytes).value();
  while (state.KeepRunning()) benchmark::DoNotOptimize(CompareImages(expected, actual).value());
}

bool RegisterPairs(const char* name) {
  if (name == nullptr) return false;
  const std::filesystem::path folder = name;
  std::ifstream list(folder / "pairs.tsv");
  for (std::string first, second, label; list >> first >> second >> label;) {
    benchmark::RegisterBenchmark(absl::StrCat("Pair/", second, "/", label).c_str(), CompareFiles, folder / first,
                                 folder / second)
        ->UseRealTime()
        ->Unit(benchmark::kMillisecond);
  }
  return true;
}

[[maybe_unused]] const bool kHasPairs = RegisterPairs(std::getenv("RETAKE_BENCH_PAIRS"));

}  // namespace
}  // namespace retake
