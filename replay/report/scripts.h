#pragma once

#include <string>

namespace retake {

// One ES module that defines <retake-card>.
const std::string& CardScript();

// The same, followed by Retake's own pages.
const std::string& PageScript();

}  // namespace retake
