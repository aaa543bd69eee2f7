#include "service/http/approval.h"

#include <absl/strings/str_cat.h>

#include "base/json.h"
#include "check/approvals.h"
#include "check/approve.h"
#include "report/page.h"

namespace retake::http {
namespace {

absl::StatusOr<Selection> SelectionFrom(absl::string_view body) {
  const Json json = Json::Parse(body).value_or(Json());
  Selection selection{.report = json["report"].text()};
  for (const Json& run : json["runs"].items()) selection.runs.push_back(run.text());
  if (selection.report.empty() || selection.runs.empty() ||
      (json["step"].exists() && !json["step"].value().is_int64())) {
    return absl::InvalidArgumentError(
        R"(the body must be JSON such as {"report": "FINGERPRINT", "runs": ["cart.yaml"]}, perhaps with "step": 2)");
  }
  if (json["step"].exists()) selection.steps = {"number:" + SerializeJson(json["step"].value())};
  return selection;
}

}  // namespace

void AddApprovalRoute(Server& server, const std::filesystem::path& results_folder) {
  server.Route("POST", "/api/approve", [=](const Request& request) -> absl::StatusOr<Response> {
    ASSIGN_OR_RETURN(const Selection selection, SelectionFrom(request.body));
    ASSIGN_OR_RETURN(const Approved approved, Approve(results_folder, selection));
    std::string message = SummarizeApproval(approved.changes);
    if (!approved.report.ok()) absl::StrAppend(&message, "; report.html does not show it: ", approved.report.message());
    return JsonResponse(SerializeJson(JsonObject{{"message", message}}) + "\n");
  });
  server.Route("GET", "/api/approvals", [=](const Request& request) -> absl::StatusOr<Response> {
    return JsonResponse(JsonLine(ReadApprovals(results_folder, ValueOf(request.query, "report"))) + "\n");
  });
}

}  // namespace retake::http
