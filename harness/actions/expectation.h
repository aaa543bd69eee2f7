#pragma once

// What an expect says, apart from any page: whether it is well formed, its words, and how its patterns match.

#include <string>

#include "base/json.h"
#include "base/status.h"
#include "recorder/secrets.h"
#include "retake/v1/action.pb.h"

namespace retake {

// Whether it asks more of an element than its text and that it can be seen.
bool TellsOfState(const v1::Expect& expect);

absl::Status CheckExpectation(const v1::Expect& expect);

// Such as `#total to have the text "42"`.
std::string ExpectationWords(const v1::Expect& expect);

// With a stand-in for each secret, wherever the text that it is compared with would have one.
v1::Expect WithStandIns(v1::Expect expect, const Secrets& secrets);

// With one space for each run of any kind of space, and none at the ends.
std::string FoldSpaces(absl::string_view text);

// Text from the page as a failure shows it: in quotes, on one line, and not too long.
std::string QuoteFound(absl::string_view text);

// How `found` fails to contain `wanted`, such as `has "Alan" at customer.name`. Empty if it does contain it. An object
// may have further members, and a string of `wanted` is a glob.
std::string JsonMismatch(const Json& wanted, const Json& found);

}  // namespace retake
