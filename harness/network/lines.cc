#include "harness/network/lines.h"

namespace retake {

void Line::Listen(std::function<void(v1::StreamEvent)> listener) {
  listener_ = std::move(listener);
  for (v1::StreamEvent& event : std::exchange(unheard_, {})) listener_(std::move(event));
}

void Line::Take(ProxyNews news) {
  if (auto* answered = std::get_if<ServerAnswer>(&news.what)) {
    answer = std::move(*answered);
  } else if (listener_) {
    listener_(std::get<v1::StreamEvent>(std::move(news.what)));
  } else {
    unheard_.push_back(std::get<v1::StreamEvent>(std::move(news.what)));
  }
}

Lines::Lines(PageContext& context, std::shared_ptr<Proxy> proxy, const char* news_event)
    : context_(context), proxy_(std::move(proxy)) {
  if (!proxy_) return;
  // The proxy rings only for the first of its news, which may be an earlier launch's.
  proxy_->TakeNews();
  context_.cdp.On(news_event, [this](auto&, auto&) {
    for (ProxyNews& news : proxy_->TakeNews()) {
      if (const std::shared_ptr<Line> line = lines_[news.ticket].lock()) line->Take(std::move(news));
    }
  });
}

std::shared_ptr<Line> Lines::Open(Permit permit, const std::string& ticket) {
  if (lines_.size() > next_sweep_) {
    absl::erase_if(lines_, [](const auto& entry) { return entry.second.expired(); });
    next_sweep_ = 2 * lines_.size();
  }
  permit.ignore_certificate_errors = context_.settings.ignore_certificate_errors();
  proxy_->Admit(ticket, std::move(permit));
  auto line = std::make_shared<Line>(proxy_, ticket);
  lines_[ticket] = line;
  return line;
}

}  // namespace retake
