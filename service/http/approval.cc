#include "service/http/approval.h"

#include <algorithm>
#include <mutex>

#include <absl/strings/str_cat.h>

#include "base/json.h"
#include "base/text.h"
#include "check/approve.h"

namespace retake::http {
namespace {

absl::StatusOr<Selection> SelectionFrom(absl::string_view body) {
  const Json json = Json::Parse(body).value_or(Json());
  Selection selection{.run = json["run"].text()};
  if (selection.run.empty() || (json["step"].exists() && !json["step"].value().is_int64())) {
    return absl::InvalidArgumentError(R"(the body must be JSON such as {"run": "cart"} or {"run": "cart", "step": 2})");
  }
  if (json["step"].exists()) selection.steps = {SerializeJson(json["step"].value())};
  return selection;
}

}  // namespace

void AddApprovalRoute(Server& server, const std::filesystem::path& results_folder) {
  // The runs of one flow share a manifest.
  const auto one_at_a_time = std::make_shared<std::mutex>();
  server.Route("POST", "/api/approve", [=](const Request& request) -> absl::StatusOr<Response> {
    ASSIGN_OR_RETURN(const Selection selection, SelectionFrom(request.body));
    const std::lock_guard lock(*one_at_a_time);
    ASSIGN_OR_RETURN(const v1::GoldenChanges changes, Approve(results_folder, selection));
    const size_t pictures =
        std::ranges::count_if(changes.written(), [](const std::string& file) { return file.ends_with(".png"); });
    const std::string message =
        changes.written().empty() ? "Nothing was left to approve" : "Approved " + CountOf(pictures, "picture");
    return JsonResponse(SerializeJson(JsonObject{{"message", message}}) + "\n");
  });
}

}  // namespace retake::http
