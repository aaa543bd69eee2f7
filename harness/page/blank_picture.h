#pragma once

#include <cstdint>
#include <string>

namespace retake {

// A white PNG, for a page that the browser cannot draw yet.
std::string BlankPicture(uint32_t width, uint32_t height);

}  // namespace retake
