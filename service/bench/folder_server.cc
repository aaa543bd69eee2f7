#include "service/bench/folder_server.h"

#include <boost/url/encode.hpp>
#include <boost/url/rfc/pchars.hpp>

#include "harness/network/folder.h"

namespace retake {

absl::StatusOr<std::unique_ptr<http::Server>> ServeFolder(const Flow& flow) {
  ASSIGN_OR_RETURN(std::unique_ptr<http::Server> server, http::Server::Listen({}));
  const NetworkOptions folder{.served_folder = flow.serve, .fallback_page = flow.fallback_page};
  server->Route("GET", "/*", [folder, origin = server->url()](const http::Request& request) {
    Message message;
    message.exchange.set_url(origin + boost::urls::encode(request.path, boost::urls::pchars + "/"));
    const auto accept = request.headers.find("accept");
    if (accept != request.headers.end() && accept->second.starts_with("text/html"))
      message.exchange.set_resource_type("Document");
    AnswerFromFolder(folder, message);
    const Headers& headers = message.exchange.response_headers();
    http::Response response{.content_type = std::string(HeaderValue(headers, "content-type")),
                            .body = std::move(message.response_body),
                            .status = static_cast<int>(message.exchange.status())};
    if (message.is_redirect()) response.headers["Location"] = std::string(HeaderValue(headers, "location"));
    return response;
  });
  server->Start();
  return server;
}

}  // namespace retake
