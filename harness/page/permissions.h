#pragma once

#include <string>
#include <vector>

#include "harness/page/tabs.h"

namespace retake {

// The names that Settings.permissions takes. They are those of the Permissions API.
std::vector<std::string> PermissionNames();

// Grants every origin of the launch what its settings name. It does not wait.
void GrantPermissions(PageContext& context, const Tabs& tabs);

}  // namespace retake
