#pragma once

// The checks that actions' arguments share. Each error is one line that names the cause.

#include <cstddef>

#include <absl/strings/str_cat.h>

#include "base/status.h"
#include "retake/v1/action.pb.h"

namespace retake {

inline constexpr size_t kMaxTextSize = size_t{1} << 20;
inline constexpr uint32_t kMaxWaitMs = 24 * 60 * 60 * 1000;
// Follows the name of what lacks a target.
inline constexpr char kNeedsTarget[] = " needs a point, a selector, a text, a role, a test_id or a ref";

// INVALID_ARGUMENT with `message` unless `condition`.
template <typename... Parts>
absl::Status Require(bool condition, const Parts&... message) {
  return condition ? absl::OkStatus() : absl::InvalidArgumentError(absl::StrCat(message...));
}

// RESOURCE_EXHAUSTED past the limit.
absl::Status CheckSize(size_t size, size_t limit, absl::string_view what);

// Whether a word has the form of an outline's ref, such as "e5".
bool IsRef(absl::string_view word);
bool IsFinite(const v1::Point& point);
absl::Status CheckPoint(const v1::Point& point, const v1::Size& viewport);
absl::Status CheckTarget(const v1::Target& target, const v1::Size& viewport);
absl::Status CheckViewport(const v1::Size& size);
absl::Status CheckSettling(const v1::Settling& rule);
absl::Status CheckSettings(const v1::Settings& settings);
absl::Status CheckHeader(const v1::HttpHeader& header);
absl::Status CheckAddress(const std::string& url, absl::string_view action);
absl::Status CheckUpload(const v1::Upload& upload);

}  // namespace retake
