#pragma once

// A stand-in takes the place of a secret in all that is stored. A replay enters it, and the page takes it for the
// secret.

#include <optional>
#include <string>
#include <vector>

#include <absl/strings/string_view.h>

#include "retake/v1/action.pb.h"

namespace retake {

// What a transcript holds in place of the value of an HttpOnly cookie, which no script can read.
inline constexpr char kHiddenCookieValue[] = "hidden";

// A text that passes the checks which a page makes of `secret`: it is as long, is a number if that is one, and has a
// symbol if that has one. No encoding changes it. `ordinal` sets it apart from the session's other stand-ins.
std::string MakeStandIn(absl::string_view secret, size_t ordinal);

// Whether two texts are equal once a stand-in in either is allowed to be any text in the other.
bool EqualButForStandIns(absl::string_view a, absl::string_view b, const std::vector<std::string>& stand_ins);

// The text of an action that its stand_ins point into. Null if the action has no such text.
std::string* EnteredText(v1::Action& action);

// The stand-in at one of an action's places. Nothing if the place is not within its text.
std::optional<std::string> StandInAt(v1::Action action, const v1::StandIn& place);

}  // namespace retake
