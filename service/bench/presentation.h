#pragma once

#include <string>

#include "retake/v1/benchmark.pb.h"

namespace retake {

// For a terminal: a line for each action, and a summary.
std::string BenchmarkTable(const v1::Benchmark& benchmark);

// One HTML file with plots.
std::string BenchmarkPage(const v1::Benchmark& benchmark);

}  // namespace retake
