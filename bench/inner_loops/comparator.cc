// The comparator, from PNG bytes to regions.

#include <sys/resource.h>

#include <filesystem>
#include <fstream>

#include <absl/strings/str_cat.h>
#include <benchmark/benchmark.h>

#include "base/files.h"
#include "compare/compare.h"
#include "image/png.h"
#include "image/transcode.h"

namespace retake {
namespace {

std::string ReadPng(const std::filesystem::path& file) { return ReadFile(file, size_t{1} << 26).value(); }

// A 1024x720 screenshot, repeated `columns` times across and `rows` times down.
std::string Screenshot(const std::string& name, int columns = 1, int rows = 1) {
  std::string png = ReadPng(RENDERED_PAIRS "/" + name + ".png");
  if (columns * rows == 1) return png;
  return EncodePng(cv::repeat(DecodePng(png).value(), rows, columns)).value();
}

void TimePair(benchmark::State& state, const std::string& expected, const std::string& actual) {
  while (state.KeepRunning()) benchmark::DoNotOptimize(CompareImages(expected, actual).value());
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  state.counters["process_peak_MiB"] = static_cast<double>(usage.ru_maxrss) / 1024;
}

void Compare(benchmark::State& state, const char* edit, int columns = 1, int rows = 1) {
  TimePair(state, Screenshot("base.plain", columns, rows), Screenshot(edit, columns, rows));
}

void Draw(benchmark::State& state) {
  const std::string expected = Screenshot("base.plain");
  const std::string actual = Screenshot("button-hue.gpu");
  while (state.KeepRunning()) benchmark::DoNotOptimize(DrawDifference(expected, actual).value());
}

void Encode(benchmark::State& state, ImageFormat format) {
  const std::string png = Screenshot("base.plain");
  while (state.KeepRunning()) benchmark::DoNotOptimize(Transcode(png, {.format = format}).value());
}

// Beside the wall time goes the CPU time of all threads, which a busy machine disturbs less.
void InWallTime(benchmark::internal::Benchmark* benchmark) {
  benchmark->MeasureProcessCPUTime()->UseRealTime()->Unit(benchmark::kMillisecond);
}

// Adds a benchmark for each line of the pairs.tsv in a folder, if one is named.
bool RegisterPairs(const char* name) {
  if (name == nullptr) return false;
  const std::filesystem::path folder = name;
  std::ifstream list(folder / "pairs.tsv");
  for (std::string first, second, label; list >> first >> second >> label;) {
    const auto time = [=](benchmark::State& state) {
      TimePair(state, ReadPng(folder / first), ReadPng(folder / second));
    };
    benchmark::RegisterBenchmark(absl::StrCat("Pair/", second, "/", label).c_str(), time)->Apply(InWallTime);
  }
  return true;
}

[[maybe_unused]] const bool kHasPairs = RegisterPairs(std::getenv("RETAKE_BENCH_PAIRS"));

BENCHMARK_CAPTURE(Compare, equal_bytes, "base.plain")->Apply(InWallTime);
BENCHMARK_CAPTURE(Compare, noise, "base.gpu")->Apply(InWallTime);
BENCHMARK_CAPTURE(Compare, one_digit, "one-digit.gpu")->Apply(InWallTime);
BENCHMARK_CAPTURE(Compare, weight, "weight.gpu")->Apply(InWallTime);
BENCHMARK_CAPTURE(Compare, page_tint, "page-tint.gpu")->Apply(InWallTime);
BENCHMARK_CAPTURE(Compare, row_inserted, "row-inserted.gpu")->Apply(InWallTime);
BENCHMARK_CAPTURE(Compare, one_digit_37_megapixels, "one-digit.gpu", 2, 25)->Apply(InWallTime);
BENCHMARK_CAPTURE(Compare, page_tint_37_megapixels, "page-tint.gpu", 2, 25)->Apply(InWallTime);
BENCHMARK_CAPTURE(Compare, row_inserted_37_megapixels, "row-inserted.gpu", 2, 25)->Apply(InWallTime);
BENCHMARK(Draw)->Apply(InWallTime);
BENCHMARK_CAPTURE(Encode, jpeg, ImageFormat::kJpeg)->Apply(InWallTime);
BENCHMARK_CAPTURE(Encode, webp, ImageFormat::kWebp)->Apply(InWallTime);

}  // namespace
}  // namespace retake
