// What Retake itself does for a step, once the browser has answered.

#include <absl/strings/escaping.h>
#include <absl/strings/str_cat.h>
#include <benchmark/benchmark.h>

#include "base/files.h"
#include "base/json.h"
#include "recorder/transcript_writer.h"

namespace retake {
namespace {

std::string Picture() { return ReadFile(RENDERED_PAIRS "/base.plain.png", size_t{1} << 20).value(); }

void ParseFrameReply(benchmark::State& state) {
  const std::string reply =
      absl::StrCat(R"({"id":7,"result":{"hasDamage":true,"screenshotData":")", absl::Base64Escape(Picture()), R"("}})");
  while (state.KeepRunning()) benchmark::DoNotOptimize(Json::Parse(reply).value());
}

void RecordNewPicture(benchmark::State& state) {
  const TemporaryFolder folder = TemporaryFolder::Create("retake-bench-").value();
  const auto writer = TranscriptWriter::Create(folder.path() / "run.retake", {}).value();
  const std::string picture = Picture();
  while (state.KeepRunning())
    benchmark::DoNotOptimize(writer->AddBlob(absl::StrCat(picture, state.iterations()), /*compress=*/false).value());
}

BENCHMARK(ParseFrameReply)->Unit(benchmark::kMicrosecond);
BENCHMARK(RecordNewPicture)->Unit(benchmark::kMicrosecond)->Iterations(1000);

}  // namespace
}  // namespace retake
