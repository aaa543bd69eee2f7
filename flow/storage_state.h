#pragma once

// Playwright's storageState file.
//
// A database is a Struct, as Playwright writes it. But a Struct keeps neither the order of an object's keys, which a
// page can see, nor deep nesting. So a record that needs either is held as {"json": its JSON text}. The keys of any
// other record reach the page sorted.

#include <string>

#include <absl/strings/string_view.h>
#include <google/protobuf/struct.pb.h>

#include "base/status.h"
#include "retake/v1/settings.pb.h"

namespace retake {

// INVALID_ARGUMENT names the first thing in `json` that a launch could not honour. What only a browser can judge, such
// as two records with one key, is refused by the launch.
absl::StatusOr<v1::StorageState> ParseStorageState(absl::string_view json);

// As ParseStorageState, for one item of an origin's "indexedDB".
absl::StatusOr<google::protobuf::Struct> ParseDatabase(absl::string_view json);

// One line of JSON for ParseDatabase. Equal databases give the same text.
std::string DatabaseJson(const google::protobuf::Struct& database);

}  // namespace retake
