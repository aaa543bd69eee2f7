#include "check/golden_picture.h"

#include <algorithm>
#include <mutex>
#include <thread>
#include <vector>

#include "base/files.h"
#include "image/recompress.h"
#include "recorder/format.h"

namespace retake {

std::string PictureIdOf(absl::string_view golden) {
  const absl::string_view label = LabelOfPng(golden);
  return label.empty() ? BlobId(golden) : std::string(label);
}

std::map<std::string, std::string> PackGoldens(const std::set<std::filesystem::path>& pictures,
                                               const std::stop_token& stop) {
  std::mutex mutex;  // Guards the three below.
  auto next = pictures.begin();
  std::set<std::string> begun;
  std::map<std::string, std::string> goldens;
  const auto work = [&] {
    std::unique_lock lock(mutex);
    while (next != pictures.end() && !stop.stop_requested()) {
      const std::string png = ReadFile(*next++, kMaxBlobSize).value_or("");
      const std::string id = BlobId(png);
      if (!begun.insert(id).second) continue;
      lock.unlock();
      absl::StatusOr<std::string> packed = RecompressPng(png, id);
      lock.lock();
      if (packed.ok() && packed->size() < png.size()) goldens[id] = *std::move(packed);
    }
  };
  std::vector<std::jthread> workers(std::clamp(std::thread::hardware_concurrency(), 1U, 8U));
  for (std::jthread& worker : workers) worker = std::jthread(work);
  workers.clear();
  return goldens;
}

}  // namespace retake
