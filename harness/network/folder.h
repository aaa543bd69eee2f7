#pragma once

#include <filesystem>

#include "harness/network/http.h"

namespace retake {

// Answers a request as a static file server on `folder` would. No URL reaches above the folder.
void AnswerFromFolder(const std::filesystem::path& folder, Message& message);

}  // namespace retake
