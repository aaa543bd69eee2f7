#pragma once

// The browser_action tool as BOR, Cline, Roo Code and Kilo Code spell it. docs/importing.md shows each spelling.

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "base/status.h"
#include "retake/v1/action.pb.h"

namespace retake {

// The kinds of action that a call can name. harness/actions/table.h has the arguments of each.
std::vector<const google::protobuf::FieldDescriptor*> ToolActions();

// Reads one call as a model wrote it: a tag, with attributes or children and with or without prose around it, or JSON,
// either the arguments alone or a whole tool call. "x,y@WxH" is scaled to `viewport`.
//
// A launch has a viewport only if the call gives one. Key names are passed on as they are. Whether the action suits
// the page is for ValidateAction to say. Every failure is INVALID_ARGUMENT, worded so that a model can mend its call.
absl::StatusOr<v1::Action> ParseBrowserAction(absl::string_view call, const v1::Size& viewport);

// The arguments of one call as text, by their names in lower case.
using BrowserActionArguments = std::map<std::string, std::string, std::less<>>;

// As ParseBrowserAction, for a call that has been taken apart. The arguments that its action has no use for are passed
// over, and named in `unused` if that is given.
absl::StatusOr<v1::Action> BrowserActionFrom(const BrowserActionArguments& arguments, const v1::Size& viewport,
                                             std::vector<std::string>* unused = nullptr);

// Reads "900x600" or "900,600".
absl::StatusOr<v1::Size> SizeFromText(absl::string_view text);

// Reads "450,300".
absl::StatusOr<v1::Point> PointFromText(absl::string_view text);

}  // namespace retake
