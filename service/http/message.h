#pragma once

#include <functional>
#include <map>
#include <string>

#include "base/status.h"

namespace retake::http {

struct Request {
  std::string method;
  // Percent-decoded, and without the query.
  std::string path;
  // What the route's final "*" matched.
  std::string rest;
  std::map<std::string, std::string> query;
  // By name, in lower case.
  std::map<std::string, std::string> headers;
  std::string body;
};

// Sends a piece of a streamed body. False once the client has gone or the server is stopping; an empty piece only
// asks whether that is so.
using Send = std::function<bool(absl::string_view piece)>;

struct Response {
  std::string content_type = "text/plain; charset=utf-8";
  std::string body;
  int status = 200;
  std::map<std::string, std::string> headers;
  // If set, makes the body instead, for as long as it likes. It must call Send at least once a second.
  std::function<void(const Send&)> stream;
};

// Runs on its connection's own thread, and may block. An error is answered as ErrorResponse words it.
using Handler = std::function<absl::StatusOr<Response>(const Request&)>;

Response JsonResponse(std::string json);
Response HtmlResponse(std::string html);

// {"error": message, "code": "NOT_FOUND"}, with the HTTP status that matches the code.
Response ErrorResponse(const absl::Status& status);

// The value under `name` in a request's query or headers. Empty if there is none.
std::string ValueOf(const std::map<std::string, std::string>& values, const std::string& name);

}  // namespace retake::http
