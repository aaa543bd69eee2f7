#include "service/mcp/mcp_server.h"

#include <algorithm>
#include <array>

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>

#include "base/text.h"

namespace retake::mcp {
namespace {

constexpr size_t kMaxMessageSize = size_t{4} << 20;

// The newest first. They agree on all that this server uses.
constexpr std::array<absl::string_view, 4> kProtocolVersions = {"2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"};

constexpr int kParseError = -32700;
constexpr int kInvalidRequest = -32600;
constexpr int kMethodNotFound = -32601;
constexpr int kInvalidParams = -32602;

JsonObject Greeting(absl::string_view asked) {
  const bool known = std::ranges::find(kProtocolVersions, asked) != kProtocolVersions.end();
  return {{"protocolVersion", std::string(known ? asked : kProtocolVersions.front())},
          {"capabilities", JsonObject{{"tools", JsonObject()}}},
          {"serverInfo", JsonObject{{"name", "retake"}, {"version", RETAKE_VERSION}}}};
}

}  // namespace

Server::Server(Registry& registry, BrowserTool::Options options, std::function<void(const std::string&)> send)
    : definition_(BrowserTool::Definition(options)),
      tool_(registry, std::move(options)),
      send_(std::move(send)),
      worker_([this](const std::stop_token& stop) { RunCalls(stop); }) {}

Server::~Server() {
  worker_.request_stop();
  worker_.join();
  tool_.Close("the MCP client left");
}

void Server::Receive(absl::string_view bytes) {
  for (const char byte : bytes) {
    if (byte == '\n') {
      if (line_ && !absl::StripAsciiWhitespace(*line_).empty()) Handle(*line_);
      line_ = "";
    } else if (line_ && line_->size() == kMaxMessageSize) {
      line_.reset();
      Refuse({}, kInvalidRequest, "the message passes the limit of " + FormatBytes(kMaxMessageSize));
    } else if (line_) {
      *line_ += byte;
    }
  }
}

void Server::Handle(absl::string_view line) {
  const absl::StatusOr<Json> parsed = Json::Parse(line);
  if (!parsed.ok()) return Refuse({}, kParseError, std::string(parsed.status().message()));
  const Json& message = *parsed;
  if (!message["method"].is_string()) {
    return Refuse(message["id"], kInvalidRequest, "a message is one JSON object, with a method");
  }
  if (message["id"].exists()) return Answer(message["id"], message["method"].view(), message["params"]);
  const Json cancelled = message["params"]["requestId"];
  if (message["method"].view() == "notifications/cancelled" && cancelled.exists()) {
    const std::lock_guard lock(mutex_);
    for (Call& call : calls_) call.cancelled |= call.id.value() == cancelled.value();
  }
}

void Server::Answer(const Json& id, absl::string_view method, const Json& params) {
  if (method == "initialize") return Reply(id, "result", Greeting(params["protocolVersion"].view()));
  if (method == "ping") return Reply(id, "result", {});
  if (method == "tools/list") return Reply(id, "result", {{"tools", JsonArray(1, definition_)}});
  if (method != "tools/call") return Refuse(id, kMethodNotFound, "unknown method " + Shorten(method, 100));
  if (params["name"].view() != kBrowserTool) {
    return Refuse(id, kInvalidParams,
                  absl::StrCat("unknown tool \"", Shorten(params["name"].view(), 100), "\": use ", kBrowserTool));
  }
  const std::lock_guard lock(mutex_);
  calls_.push_back({id, params["arguments"]});
  changed_.notify_one();
}

// A call that is cancelled as it runs is left to end, since stopping a step would cost the session its browser.
void Server::RunCalls(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (changed_.wait(lock, stop, [this]() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) { return !calls_.empty(); })) {
    const Call& call = calls_.front();
    JsonObject result;
    if (!call.cancelled) {
      lock.unlock();
      result = tool_.Call(call.arguments);
      lock.lock();
    }
    if (!call.cancelled) {
      lock.unlock();
      Reply(call.id, "result", std::move(result));
      lock.lock();
    }
    calls_.pop_front();
  }
}

bool Server::busy() const {
  const std::lock_guard lock(mutex_);
  return !calls_.empty();
}

void Server::Reply(const Json& id, const char* outcome, JsonObject value) {
  JsonObject message = {{"jsonrpc", "2.0"}, {"id", nullptr}};
  if (id.exists()) message["id"] = id.value();
  message[outcome] = std::move(value);
  const std::string line = SerializeJson(message) + "\n";
  const std::lock_guard lock(send_mutex_);
  send_(line);
}

void Server::Refuse(const Json& id, int code, const std::string& message) {
  Reply(id, "error", {{"code", code}, {"message", message}});
}

}  // namespace retake::mcp
