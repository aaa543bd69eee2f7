#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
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
  Server(Registry& registry, BrowserTool::Options options, std::function<void(const std::string&)> send);

  // Waits for the calls that have been received, and ends the session.
  ~Server();

  // Takes the client's bytes, cut anywhere. For one thread.
  void Receive(absl::string_view bytes);

  // Whether a call is running or waiting.
  bool busy() const;

 private:
  struct Call {
    Json id;
    Json arguments;
    bool cancelled = false;
  };

  void Handle(absl::string_view line);
  void Answer(const Json& id, absl::string_view method, const Json& params);
  void RunCalls(const std::stop_token& stop);
  // `outcome` is "result" or "error".
  void Reply(const Json& id, const char* outcome, JsonObject value);
  void Refuse(const Json& id, int code, const std::string& message);

  const JsonObject definition_;
  BrowserTool tool_;
  // Absent while the rest of an overlong line is passed over.
  std::optional<std::string> line_ = "";

  std::mutex send_mutex_;
  std::function<void(const std::string&)> send_ ABSL_GUARDED_BY(send_mutex_);

  mutable std::mutex mutex_;
  std::condition_variable_any changed_;
  // The first is the one that runs.
  std::deque<Call> calls_ ABSL_GUARDED_BY(mutex_);
  std::jthread worker_;
};

}  // namespace retake::mcp
