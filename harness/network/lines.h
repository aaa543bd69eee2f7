#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include <absl/container/flat_hash_map.h>

#include "harness/page/context.h"
#include "harness/proxy/proxy.h"

namespace retake {

// One request's way through the proxy, as the session sees it.
class Line {
 public:
  Line(std::shared_ptr<Proxy> proxy, std::string ticket) : proxy_(std::move(proxy)), ticket_(std::move(ticket)) {}
  Line(const Line&) = delete;
  Line& operator=(const Line&) = delete;
  ~Line() { proxy_->Release(ticket_); }

  const std::string& ticket() const { return ticket_; }
  void Hand(v1::StreamEvent event) { proxy_->Hand(ticket_, std::move(event)); }

  // Calls `listener` with the events of its stream, from the first on.
  void Listen(std::function<void(v1::StreamEvent)> listener);
  void Take(ProxyNews news);

  std::optional<ServerAnswer> answer;

 private:
  std::shared_ptr<Proxy> proxy_;
  std::string ticket_;
  std::deque<v1::StreamEvent> unheard_;
  std::function<void(v1::StreamEvent)> listener_;
};

// Admits a launch's requests to its browser's proxy, and sorts the proxy's news by request.
class Lines {
 public:
  // `proxy` is null if the browser makes its own connections. Otherwise the CDP event `news_event` says that it has
  // news.
  Lines(PageContext& context, std::shared_ptr<Proxy> proxy, const char* news_event);

  bool has_proxy() const { return proxy_ != nullptr; }

  // Needs a proxy.
  std::shared_ptr<Line> Open(Permit permit, const std::string& ticket = Proxy::NewTicket());

 private:
  PageContext& context_;
  std::shared_ptr<Proxy> proxy_;
  absl::flat_hash_map<std::string, std::weak_ptr<Line>> lines_;
  size_t next_sweep_ = 0;
};

}  // namespace retake
