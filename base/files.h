#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <utility>

#include "base/status.h"

namespace retake {

// Owns a file descriptor, or nothing.
class Descriptor {
 public:
  explicit Descriptor(int fd = -1) : fd_(fd) {}
  Descriptor(Descriptor&& other) noexcept : fd_(std::exchange(other.fd_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(fd_, other.fd_);
    return *this;
  }
  ~Descriptor();

  int get() const { return fd_; }

 private:
  int fd_;
};

// The functions below name the path in their errors.

// Reads a file or a pipe. One of more than `limit` bytes is refused with RESOURCE_EXHAUSTED.
absl::StatusOr<std::string> ReadFile(const std::filesystem::path& path, size_t limit);

// Creates or replaces a file, and the folders above it. A failure leaves the old file as it was.
absl::Status WriteFile(const std::filesystem::path& path, absl::string_view content,
                       std::filesystem::perms permissions = std::filesystem::perms{0666});

absl::Status MakeFolders(const std::filesystem::path& path);

// Writes all of `bytes`, or fails with `name` in the message.
absl::Status WriteAll(int fd, absl::string_view bytes, absl::string_view name);

// A new private folder under the system's temporary one, removed with its content on destruction.
class TemporaryFolder {
 public:
  static absl::StatusOr<TemporaryFolder> Create(absl::string_view prefix);

  TemporaryFolder(TemporaryFolder&& other) noexcept : path_(std::exchange(other.path_, {})) {}
  ~TemporaryFolder();

  const std::filesystem::path& path() const { return path_; }

 private:
  explicit TemporaryFolder(std::filesystem::path path) : path_(std::move(path)) {}

  std::filesystem::path path_;
};

}  // namespace retake
