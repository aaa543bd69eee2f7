#pragma once

// An action on its way in, with the secrets in its text, and on its way into the transcript, with their stand-ins.

#include <string>
#include <vector>

#include "base/status.h"
#include "recorder/secrets.h"
#include "retake/v1/action.pb.h"

namespace retake {

// Enters the secrets that a valid action is known to hold, and leaves their places in its `stand_ins`. A recorded
// action has stand-ins at those places: unless `given` is empty, each is replaced by the secret of its number.
absl::Status EnterSecrets(v1::Action& action, const std::vector<std::string>& given, Secrets& secrets);

// The action as a step holds it.
v1::Action Concealed(v1::Action action, const Secrets& secrets);

// The action as it may be stored before it has run, when nobody knows yet which fields will get its keys.
v1::Action ConcealedBeforeItRuns(v1::Action action, const Secrets& secrets);

// The settings without the values of headers, the password and the storage state, and with stand-ins in the rest.
v1::Settings WithoutCredentials(v1::Settings settings, const Secrets& secrets);

}  // namespace retake
