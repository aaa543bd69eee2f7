#pragma once

// The plain values of a flow, in the ways that people write them.

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include <absl/time/time.h>

#include "flow/node.h"

namespace retake::yaml {

absl::StatusOr<std::string> ReadText(const Node& node);

// A list of texts, or one.
absl::StatusOr<std::vector<std::string>> ReadTexts(const Node& node);

// The one of `words` that was meant, in any case and with any separators. `noun` names its kind in errors.
absl::StatusOr<std::string> ReadWord(const Node& node, absl::string_view noun, const std::vector<std::string>& words);

// A path, taken from the folder of the file that names it.
absl::StatusOr<std::filesystem::path> ReadPath(const Node& node);

// The same for a file or a folder that must be there.
absl::StatusOr<std::filesystem::path> ReadExistingPath(const Node& node, std::filesystem::file_type type);

// Any value as JSON text, in which a plain scalar is a number, true, false or null if it looks like one. A scalar that
// holds a JSON object or array is that JSON.
absl::StatusOr<std::string> ReadJson(const Node& node);

// true, yes or on; false, no or off.
absl::StatusOr<bool> ReadBool(const Node& node);

// A finite number, which may end in "px".
absl::StatusOr<double> ReadNumber(const Node& node);
absl::StatusOr<uint32_t> ReadWholeNumber(const Node& node, uint32_t most = UINT32_MAX);

// Such as "1500ms", "1.5 s" or "1m30s", in milliseconds. A bare number is refused, unless the key ends in "ms".
absl::StatusOr<uint32_t> ReadDuration(const Node& node);

// A date, or a date and a time. Without an offset it is in UTC.
absl::StatusOr<absl::Time> ReadTime(const Node& node);

// One number for each name: as "1,2", "(1, 2)", "1x2", [1, 2] or a map with those names. `what` describes it in errors.
absl::StatusOr<std::vector<double>> ReadNumbers(const Node& node, const std::vector<std::string>& names,
                                                absl::string_view what);

}  // namespace retake::yaml
