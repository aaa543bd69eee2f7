#include "tests/support/support.h"

namespace retake {

void Must(const absl::Status& status) {
  if (!status.ok()) throw std::runtime_error(status.ToString());
}

std::filesystem::path Scratch::Write(const std::filesystem::path& name, absl::string_view content) const {
  Must(WriteFile(*this / name, content));
  return *this / name;
}

std::string Contents(const std::filesystem::path& path) { return Must(ReadFile(path, size_t{1} << 30)); }

}  // namespace retake
