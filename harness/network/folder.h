#pragma once

#include "harness/network/http.h"
#include "harness/network/network_options.h"

namespace retake {

// Answers a request as a static file server on the served folder would. No URL reaches above the folder.
void AnswerFromFolder(const NetworkOptions& options, Message& message);

}  // namespace retake
