#pragma once

#include <string>
#include <vector>

#include "base/status.h"
#include "retake/v1/element_map.pb.h"
#include "retake/v1/step.pb.h"

namespace retake {

class Session;

// The ending of a stored map's file name: "001.elements" goes beside "001.png".
inline constexpr absl::string_view kElementMapExtension = ".elements";

// The two calls below read the page, so make them straight after the step that took `screenshot`.

// Maps the elements that the screenshot shows, in every frame.
absl::StatusOr<v1::ElementMap> CaptureElementMap(Session& session, const v1::Screenshot& screenshot);

// The boxes of all that the selectors match, in the screenshot's pixels, for CompareOptions::masks. A masked element
// may change its size, so mask the golden's boxes too: v1::ElementMap::masks keeps them.
// A selector that matches nothing gives nothing. A malformed one gives INVALID_ARGUMENT.
absl::StatusOr<std::vector<v1::Rect>> FindMasks(Session& session, const v1::Screenshot& screenshot,
                                                const std::vector<std::string>& selectors);

// A rectangle in CSS pixels from the top left of a screenshot, in that screenshot's pixels.
v1::Rect ToPixels(const v1::Rect& rectangle, const v1::Screenshot& screenshot);

// A box, widened by as much as letters may reach past it.
v1::Rect WithLetters(const v1::Rect& box);

// The stored form: one Zstandard frame that holds the message. Equal maps give equal bytes.
std::string SerializeElementMap(const v1::ElementMap& map);
absl::StatusOr<v1::ElementMap> ParseElementMap(absl::string_view bytes);

}  // namespace retake
