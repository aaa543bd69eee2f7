#include "harness/page/databases.h"

#include <algorithm>

#include <absl/strings/str_cat.h>

#include "base/protobuf.h"
#include "base/text.h"
#include "harness/page/hidden_tab.h"
#include "harness/page/js/storage/databases.js.h"

namespace retake {
namespace {

// Runs an operation of js/storage/databases.js. What it or the browser refuses fails with the code `refusal`.
absl::StatusOr<std::string> RunOnDatabases(HiddenTab& tab, const std::string& origin, const char* operation,
                                           const std::string& json, absl::StatusCode refusal) {
  const auto failure = [&](absl::StatusCode code, absl::string_view reason) {
    return absl::Status(code, Printable(absl::StrCat("cannot ", operation, " the IndexedDB of ", Shorten(origin, 100),
                                                     ": ", Shorten(reason, 400))));
  };
  if (!origin.starts_with("http://") && !origin.starts_with("https://")) {
    return failure(refusal, "the origin must begin with http:// or https://");
  }
  const absl::StatusOr<Json> outcome =
      tab.Evaluate(origin, absl::StrCat("(() => {", embedded::kDatabasesJs, "})();",
                                        CallExpression("runOnDatabases", {origin.c_str(), operation, json.c_str()})));
  if (!outcome.ok()) {
    return failure(absl::IsAborted(outcome.status()) ? refusal : outcome.status().code(), outcome.status().message());
  }
  if ((*outcome)["failure"].exists()) return failure(refusal, (*outcome)["failure"].view());
  return (*outcome)["result"].text();
}

}  // namespace

absl::Status WriteDatabases(PageContext& context, JsonObject where) {
  const auto& origins = context.settings.storage_state().origins();
  if (std::ranges::all_of(origins, [](const auto& origin) { return origin.indexed_db().empty(); })) {
    return absl::OkStatus();
  }
  HiddenTab tab(context);
  RETURN_IF_ERROR(tab.Open(std::move(where)));
  absl::Status status;
  for (const v1::OriginStorage& origin : origins) {
    if (!status.ok() || origin.indexed_db().empty()) continue;
    status = RunOnDatabases(tab, origin.origin(), "write", ToJson(origin), absl::StatusCode::kInvalidArgument).status();
  }
  status.Update(tab.Close());
  return status;
}

absl::StatusOr<v1::StorageState> ReadDatabases(PageContext& context, JsonObject where,
                                               const std::set<std::string>& origins) {
  v1::StorageState state;
  if (origins.empty()) return state;
  HiddenTab tab(context);
  RETURN_IF_ERROR(tab.Open(std::move(where)));
  const auto read = [&](const std::string& origin) -> absl::Status {
    ASSIGN_OR_RETURN(const std::string json,
                     RunOnDatabases(tab, origin, "read", "", absl::StatusCode::kFailedPrecondition));
    v1::OriginStorage storage;
    RETURN_IF_ERROR(FromJson(json, storage));
    storage.set_origin(origin);
    if (!storage.indexed_db().empty()) *state.add_origins() = std::move(storage);
    return absl::OkStatus();
  };
  absl::Status status;
  for (const std::string& origin : origins) {
    if (status.ok()) status = read(origin);
  }
  status.Update(tab.Close());
  RETURN_IF_ERROR(status);
  return state;
}

}  // namespace retake
