#pragma once

// What every C++ test uses. Tests run from the repository's root.

#include <filesystem>
#include <stdexcept>
#include <string>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "base/files.h"

namespace retake {

// Ends the test, with the status's message, unless it is OK.
void Must(const absl::Status& status);

template <typename T>
T Must(absl::StatusOr<T> result) {
  Must(result.status());
  return *std::move(result);
}

inline absl::Status StatusOf(const absl::Status& status) { return status; }

template <typename T>
absl::Status StatusOf(const absl::StatusOr<T>& result) {
  return result.status();
}

// Matches a Status or StatusOr with this code, whose message contains `text`.
MATCHER_P2(FailsWith, code, text, "") {
  const absl::Status status = StatusOf(arg);
  *result_listener << status;
  return status.code() == code && std::string(status.message()).find(text) != std::string::npos;
}

// A folder for one test's files.
class Scratch {
 public:
  std::filesystem::path operator/(const std::filesystem::path& name) const { return folder_.path() / name; }
  const std::filesystem::path& path() const { return folder_.path(); }

  // Writes a file in the folder, and returns its path.
  std::filesystem::path Write(const std::filesystem::path& name, absl::string_view content) const;

 private:
  TemporaryFolder folder_ = Must(TemporaryFolder::Create("retake-test-"));
};

std::string Contents(const std::filesystem::path& path);

}  // namespace retake
