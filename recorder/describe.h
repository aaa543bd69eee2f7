#pragma once

// Words for people about what a transcript holds.

#include <string>

#include <absl/strings/string_view.h>

#include "retake/v1/step.pb.h"

namespace retake {

// The start of a text, in double quotes.
std::string Quote(absl::string_view text);

// Such as `450,300`, `#buy`, `"Buy now"` or `button "Edit" within row "Alan"`.
std::string Describe(const v1::Target& target);

// The entry as a step's text shows it, such as `[warning] careful`.
std::string Describe(const v1::LogEntry& entry);

// The event as a step's text shows it, such as `[Dialog] alert "Saved": accepted`.
std::string Describe(const v1::Event& event);

// Such as `"orders.csv", 120 bytes`, or the name and why the file was not kept.
std::string Describe(const v1::Download& download);

}  // namespace retake
