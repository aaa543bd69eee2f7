#pragma once

#include <string>

#include "retake/v1/results.pb.h"

namespace retake {

// The results as JUnit XML, with one test case for each run.
std::string JunitXml(const v1::Results& results);

}  // namespace retake
