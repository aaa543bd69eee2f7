#pragma once

// Words for people about what a transcript holds.

#include <string>

#include "retake/v1/step.pb.h"

namespace retake {

// An action's name in flows and in the API, such as "scroll_down". Empty for one that this version does not know.
std::string ActionName(const v1::Action& action);

// One short line, such as `click #buy` or `type "hello"`.
std::string Describe(const v1::Action& action);

// Such as `450,300`, `#buy` or `"Buy now"`.
std::string Describe(const v1::Target& target);

// The entry as a step's text shows it, such as `[warning] careful`.
std::string Describe(const v1::LogEntry& entry);

// The event as a step's text shows it, such as `[Dialog] alert "Saved": accepted`.
std::string Describe(const v1::Event& event);

}  // namespace retake
