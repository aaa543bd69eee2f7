#include "service/http/message.h"

#include <absl/strings/str_cat.h>

#include "report/page.h"

namespace retake::http {
namespace {

int HttpStatus(absl::StatusCode code) {
  switch (code) {
    case absl::StatusCode::kInvalidArgument:
      return 400;
    case absl::StatusCode::kUnauthenticated:
      return 401;
    case absl::StatusCode::kPermissionDenied:
      return 403;
    case absl::StatusCode::kNotFound:
      return 404;
    case absl::StatusCode::kFailedPrecondition:
    case absl::StatusCode::kAlreadyExists:
      return 409;
    case absl::StatusCode::kResourceExhausted:
      return 429;
    case absl::StatusCode::kUnavailable:
    case absl::StatusCode::kCancelled:
      return 503;
    case absl::StatusCode::kDeadlineExceeded:
      return 504;
    default:
      return 500;
  }
}

}  // namespace

Response JsonResponse(std::string json) { return {"application/json", std::move(json)}; }

Response HtmlResponse(std::string html) { return {"text/html; charset=utf-8", std::move(html)}; }

Response ErrorResponse(const absl::Status& status) {
  Response response = JsonResponse(absl::StrCat("{\"error\":", JsonString(status.message()), ",\"code\":\"",
                                                absl::StatusCodeToString(status.code()), "\"}\n"));
  response.status = HttpStatus(status.code());
  if (absl::IsUnauthenticated(status)) response.headers["WWW-Authenticate"] = "Bearer";
  return response;
}

std::string ValueOf(const std::map<std::string, std::string>& values, const std::string& name) {
  const auto found = values.find(name);
  return found == values.end() ? "" : found->second;
}

}  // namespace retake::http
