#pragma once

#include <string>

#include <absl/strings/string_view.h>

#include "base/status.h"

namespace retake {

// The same pixels in as small a PNG as takes little time to find, which carries `label` in a chunk of its own.
// `png` must have eight bits a channel.
absl::StatusOr<std::string> RecompressPng(absl::string_view png, absl::string_view label);

// The label that RecompressPng gave the file, found without decoding. Empty if it has none, or if any byte of the file
// has changed since: an editor may keep the chunk.
absl::string_view LabelOfPng(absl::string_view png);

}  // namespace retake
