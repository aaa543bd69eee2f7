#include "harness/actions/devices.h"

#include <algorithm>

#include <absl/strings/ascii.h>

namespace retake {
namespace {

struct Device {
  const char* name;
  // What the browser's own bars leave of the screen.
  uint32_t width;
  uint32_t height;
  double scale_factor;
  bool touch;
  const char* user_agent;
};

constexpr char kIphoneAgent[] =
    "Mozilla/5.0 (iPhone; CPU iPhone OS 17_5 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/17.5 "
    "Mobile/15E148 Safari/604.1";
constexpr char kIpadAgent[] =
    "Mozilla/5.0 (iPad; CPU OS 17_5 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/17.5 "
    "Mobile/15E148 Safari/604.1";
constexpr char kAndroidAgent[] =
    "Mozilla/5.0 (Linux; Android 14; Pixel 7) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0 Mobile "
    "Safari/537.36";

// Goldens depend on these rows, so a row never changes.
constexpr Device kDevices[] = {
    {"iphone-se", 375, 667, 2, true, kIphoneAgent},
    {"iphone-15", 393, 659, 3, true, kIphoneAgent},
    {"pixel-7", 412, 839, 2.625, true, kAndroidAgent},
    {"ipad", 810, 1080, 2, true, kIpadAgent},
    {"laptop", 1280, 720, 1, false, ""},
    {"desktop", 1920, 1080, 1, false, ""},
};

const Device* FindDevice(absl::string_view written) {
  const auto letters = [](absl::string_view name) {
    std::string lower = absl::AsciiStrToLower(name);
    std::erase_if(lower, [](char c) { return !absl::ascii_isalnum(c); });
    return lower;
  };
  const auto* found =
      std::ranges::find(kDevices, letters(written), [&](const Device& one) { return letters(one.name); });
  return found == std::end(kDevices) ? nullptr : found;
}

}  // namespace

std::vector<std::string> DeviceNames() {
  std::vector<std::string> names;
  for (const Device& device : kDevices) names.emplace_back(device.name);
  return names;
}

std::string DeviceNamed(absl::string_view written) {
  const Device* device = FindDevice(written);
  return device == nullptr ? "" : device->name;
}

v1::Settings WithDevice(v1::Settings settings) {
  const Device* device = FindDevice(settings.device());
  if (device == nullptr) return settings;
  v1::Size& viewport = *settings.mutable_viewport();
  if (viewport.width() == 0) viewport.set_width(device->width);
  if (viewport.height() == 0) viewport.set_height(device->height);
  if (settings.scale_factor() == 0) settings.set_scale_factor(device->scale_factor);
  if (!settings.has_touch()) settings.set_touch(device->touch);
  if (settings.user_agent().empty()) settings.set_user_agent(device->user_agent);
  return settings;
}

}  // namespace retake
