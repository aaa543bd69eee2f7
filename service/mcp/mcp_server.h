#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <thread>

#include <absl/base/thread_annotations.h>

#include "service/mcp/browser_tool.h"

namespace retake::mcp {

// The Model Context Protocol, as JSON-RPC with one message a line. Tool calls run in order on a thread of their own,
// so that pings and cancellations are heard meanwhile.
class Server {
 public:
  // `send` is given each outgoing line, by one thread at a time.
  Server(Registry& registry, ToolOptions options, std::function<void(const std::string&)> send);

  // Waits for the calls that have been received, and ends the session.
  ~Server();

  // Takes the client's bytes, cut anywhere. For one thread.
  void Receive(absl::string_view bytes);

  // Whether a call is running or waiting.
  bool busy() const;

 private:
  // The replies to the requests of one line. They are sent when the last request lets go of it.
  class Replies;

  struct Request {
    Json id;
    Json params;
    std::shared_ptr<Replies> replies;
    bool cancelled = false;
  };

  void HandleLine(absl::string_view line);
  void Handle(const Json& message, const std::shared_ptr<Replies>& replies);
  void Answer(Request request, absl::string_view method);
  void RunCalls(const std::stop_token& stop);
  JsonObject CallTool(const Request& call);

  Registry& registry_;
  const ToolOptions options_;
  BrowserTool browser_;
  // What `initialize` agreed on, if it was called.
  std::string revision_;
  // Absent while the rest of an overlong line is passed over.
  std::optional<std::string> line_ = "";

  std::mutex send_mutex_;
  std::function<void(const std::string&)> send_ ABSL_GUARDED_BY(send_mutex_);

  mutable std::mutex mutex_;
  std::condition_variable_any changed_;
  // The first is the one that runs.
  std::deque<Request> calls_ ABSL_GUARDED_BY(mutex_);
  std::jthread worker_;
};

}  // namespace retake::mcp
