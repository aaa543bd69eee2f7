#pragma once

// What an action's message says by its shape alone, so that a new action needs no code here.

#include <cstdint>
#include <string>
#include <vector>

#include "retake/v1/action.pb.h"

namespace retake {

// The fields of Action.kind, in the order of the .proto file. Each has the action's name in flows and in the API.
std::vector<const google::protobuf::FieldDescriptor*> ActionKinds();

// Such as "scroll_down". Empty for an action that this version does not know.
std::string ActionName(const v1::Action& action);

// The message of the action's own arguments, such as its Click. Null if the action has no kind.
const google::protobuf::Message* ArgumentsOf(const v1::Action& action);

// Each Target among those arguments that is set.
std::vector<const v1::Target*> TargetsOf(const v1::Action& action);
std::vector<v1::Target*> MutableTargetsOf(v1::Action& action);

// Puts each target's `durable` in its place: every one, or `only_for_refs`. Returns false if a ref has none.
bool UseDurableTargets(v1::Action& action, bool only_for_refs);

// The page time that an action is asked to take: the sum of its arguments whose names end in "_ms".
int64_t WaitOf(const v1::Action& action);

// The URL of a launch or a navigate. Null for any other action.
std::string* UrlOf(v1::Action& action);

}  // namespace retake
