#pragma once

// IndexedDB, which only a document of its origin can reach. `where` is that of HiddenTab::Open, whose limits hold here.
// A storage state names no partitions, so these are the databases of an origin as a top-level site.

#include <set>
#include <string>

#include "harness/page/context.h"

namespace retake {

// Creates the databases of the launch's storage state. Of two with one name, the later wins. INVALID_ARGUMENT names
// what the browser refuses.
absl::Status WriteDatabases(PageContext& context, JsonObject where);

// Those of `origins` that have databases, with them. FAILED_PRECONDITION names a value that cannot be copied.
absl::StatusOr<v1::StorageState> ReadDatabases(PageContext& context, JsonObject where,
                                               const std::set<std::string>& origins);

}  // namespace retake
