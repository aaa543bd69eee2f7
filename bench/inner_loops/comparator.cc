// The comparator, from PNG bytes to regions.

#include <sys/resource.h>

#include <benchmark/benchmark.h>

#include "base/files.h"
#include "replay/diff/compare.h"
#include "replay/diff/png.h"
#include "replay/diff/transcode.h"

namespace retake {
namespace {

// A 1024x720 screenshot, repeated `columns` times across and `rows` times down.
std::string Screenshot(const std::string& name, int columns = 1, int rows = 1) {
  std::string png = ReadFile(RENDERED_PAIRS "/" + name + ".png", size_t{1} << 20).value();
  if (columns * rows == 1) return png;
  return diff::EncodePng(cv::repeat(diff::DecodePng(png).value(), rows, columns)).value();
}

void Compare(benchmark::State& state, const char* edit, int columns = 1, int rows = 1) {
  const std::string expected = Screenshot("base.plain", columns, rows);
  const std::string actual = Screenshot(edit, columns, rows);
  while (state.KeepRunning()) benchmark::DoNotOptimize(CompareImages(expected, actual).value());
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  state.counters["process_peak_MiB"] = static_cast<double>(usage.ru_maxrss) / 1024;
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

void InWallTime(benchmark::internal::Benchmark* benchmark) { benchmark->UseRealTime()->Unit(benchmark::kMillisecond); }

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
