#include "service/mcp/mcp_server.h"

#include <utility>
#include <vector>

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>

#include "base/text.h"
#include "service/mcp/recording_tool.h"
#include "service/mcp/revisions.h"

namespace retake::mcp {
namespace {

constexpr size_t kMaxMessageSize = size_t{4} << 20;

}  // namespace

class Server::Replies {
 public:
  Replies(Server& server, bool is_batch) : server_(server), is_batch_(is_batch) {}
  Replies(const Replies&) = delete;
  Replies& operator=(const Replies&) = delete;

  ~Replies() {
    const std::lock_guard lock(server_.send_mutex_);
    if (!messages_.empty()) server_.send_((is_batch_ ? SerializeJson(messages_) : SerializeJson(messages_[0])) + "\n");
  }

  // `outcome` is "result" or "error".
  void Add(const Json& id, const char* outcome, JsonObject value) {
    JsonObject message = {{"jsonrpc", "2.0"}, {"id", nullptr}};
    if (id.exists()) message["id"] = id.value();
    message[outcome] = std::move(value);
    const std::lock_guard lock(server_.send_mutex_);
    messages_.push_back(std::move(message));
  }

  void Refuse(const Json& id, int code, const std::string& message) {
    Add(id, "error", {{"code", code}, {"message", message}});
  }

 private:
  Server& server_;
  const bool is_batch_;
  JsonArray messages_;
};

Server::Server(Registry& registry, ToolOptions options, std::function<void(const std::string&)> send)
    : registry_(registry),
      options_(std::move(options)),
      browser_(registry, options_),
      send_(std::move(send)),
      worker_([this](const std::stop_token& stop) { RunCalls(stop); }) {}

Server::~Server() {
  worker_.request_stop();
  worker_.join();
  browser_.Close("the MCP client left");
}

void Server::Receive(absl::string_view bytes) {
  for (const char byte : bytes) {
    if (byte == '\n') {
      if (line_ && !absl::StripAsciiWhitespace(*line_).empty()) HandleLine(*line_);
      line_ = "";
    } else if (line_ && line_->size() == kMaxMessageSize) {
      line_.reset();
      Replies(*this, /*is_batch=*/false)
          .Refuse({}, kInvalidRequest, "the message passes the limit of " + FormatBytes(kMaxMessageSize));
    } else if (line_) {
      *line_ += byte;
    }
  }
}

void Server::HandleLine(absl::string_view line) {
  const absl::StatusOr<Json> parsed = Json::Parse(line);
  const bool is_batch = parsed.ok() && !parsed->items().empty() && revision_ == kRevisionWithBatches;
  const auto replies = std::make_shared<Replies>(*this, is_batch);
  if (!parsed.ok()) return replies->Refuse({}, kParseError, std::string(parsed.status().message()));
  for (const Json& message : is_batch ? parsed->items() : std::vector<Json>{*parsed}) Handle(message, replies);
}

void Server::Handle(const Json& message, const std::shared_ptr<Replies>& replies) {
  if (!message["method"].is_string())
    return replies->Refuse(message["id"], kInvalidRequest, "a message is one JSON object, with a method");
  if (message["id"].exists()) return Answer({message["id"], message["params"], replies}, message["method"].view());
  const Json cancelled = message["params"]["requestId"];
  if (message["method"].view() == "notifications/cancelled" && cancelled.exists()) {
    const std::lock_guard lock(mutex_);
    for (Request& call : calls_) call.cancelled |= call.id.value() == cancelled.value();
  }
}

void Server::Answer(Request request, absl::string_view method) {
  const auto& [id, params, replies, cancelled] = request;
  if (std::optional<JsonObject> error = RevisionError(method, params))
    return replies->Add(id, "error", *std::move(error));
  const bool is_stateless = IsStateless(params);
  if (method == "initialize" && !is_stateless) {
    const JsonObject greeting = Greeting(params["protocolVersion"].view());
    revision_ = greeting.at("protocolVersion").as_string().c_str();
    return replies->Add(id, "result", greeting);
  }
  if (method == "ping" && !is_stateless) return replies->Add(id, "result", {});
  if (method == "server/discover")
    return replies->Add(id, "result", StatelessResult(Discovery(), /*may_be_cached=*/true));
  if (method == "tools/list") {
    const JsonObject list{{"tools", JsonArray{browser_.definition(), RecordingToolDefinition(options_)}}};
    return replies->Add(id, "result", is_stateless ? StatelessResult(list, /*may_be_cached=*/true) : list);
  }
  if (method != "tools/call") return replies->Refuse(id, kMethodNotFound, "unknown method " + Shorten(method, 100));
  if (const absl::string_view name = params["name"].view(); name != kBrowserTool && name != kRecordingTool) {
    return replies->Refuse(
        id, kInvalidParams,
        absl::StrCat("unknown tool \"", Shorten(name, 100), "\": use ", kBrowserTool, " or ", kRecordingTool));
  }
  const std::lock_guard lock(mutex_);
  calls_.push_back(std::move(request));
  changed_.notify_one();
}

// An action that is cancelled as it runs is left to end, since stopping a step would cost the session its browser.
JsonObject Server::CallTool(const Request& call) {
  const Json arguments = call.params["arguments"];
  if (call.params["name"].view() == kBrowserTool) return browser_.Call(arguments);
  return CallRecordingTool(registry_, browser_, options_, arguments, [&] {
    const std::lock_guard lock(mutex_);
    return call.cancelled || registry_.capacity().draining();
  });
}

void Server::RunCalls(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (changed_.wait(lock, stop, [this]() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) { return !calls_.empty(); })) {
    Request& call = calls_.front();
    JsonObject result;
    if (!call.cancelled) {
      lock.unlock();
      result = CallTool(call);
      if (IsStateless(call.params)) result = StatelessResult(std::move(result), /*may_be_cached=*/false);
      lock.lock();
    }
    const bool is_wanted = !call.cancelled;
    // Sending may block, and cancellations must be heard meanwhile.
    lock.unlock();
    if (is_wanted) call.replies->Add(call.id, "result", std::move(result));
    call.replies.reset();
    lock.lock();
    calls_.pop_front();
  }
}

bool Server::busy() const {
  const std::lock_guard lock(mutex_);
  return !calls_.empty();
}

}  // namespace retake::mcp
