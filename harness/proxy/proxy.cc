#include "harness/proxy/proxy.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <deque>
#include <list>
#include <map>
#include <thread>

#include <absl/strings/escaping.h>
#include <absl/strings/str_cat.h>
#include <absl/synchronization/mutex.h>
#include <absl/time/clock.h>
#include <openssl/rand.h>

#include "harness/proxy/certificate.h"
#include "harness/proxy/relay.h"
#include "harness/proxy/upstream.h"

namespace retake {
namespace {

// How long a handshake waits for its permit, and a permit lasts after its release.
constexpr absl::Duration kPermitGrace = absl::Minutes(1);
constexpr absl::Duration kLongestPoll = absl::Seconds(10);
// As many idle connections to servers as Chromium keeps.
constexpr long kKeptConnections = 256;  // NOLINT(google-runtime-int): libcurl's type.

struct BrowserConnection {
  explicit BrowserConnection(Descriptor socket) : channel(std::move(socket)) {}

  Channel channel;
  std::unique_ptr<Protocol> protocol = SpeakHttp1(channel);
};

struct AdmittedTicket {
  Permit permit;
  // Events that were handed before the request came.
  std::vector<v1::StreamEvent> early;
};

struct ServedCall {
  std::string ticket;
  std::shared_ptr<Call> call;
  absl::Time came_at = absl::Now();
  // Null while it waits for its permit.
  std::unique_ptr<Relay> relay;
};

class LoopbackProxy : public Proxy {
 public:
  LoopbackProxy(Descriptor listener, int port, const std::vector<std::string>& browser_flags,
                std::function<void()> ring)
      : listener_(std::move(listener)), port_(port), routes_(browser_flags), ring_(std::move(ring)) {
    curl_multi_setopt(multi_.get(), CURLMOPT_MAXCONNECTS, kKeptConnections);
    thread_ = std::thread([this] { Run(); });
  }

  ~LoopbackProxy() override {
    Order([this] { stopped_ = true; });
    thread_.join();
  }

  std::string url() const override { return absl::StrCat("http://127.0.0.1:", port_); }

  void Admit(const std::string& ticket, Permit permit) override {
    Order([this, ticket, given = std::move(permit)] { tickets_[ticket] = {given}; });
  }

  void Hand(const std::string& ticket, v1::StreamEvent event) override {
    Order([this, ticket, handed = std::move(event)] {
      const auto served = std::ranges::find(calls_, ticket, &ServedCall::ticket);
      if (served != calls_.end() && served->relay) return served->relay->Hand(handed);
      if (const auto found = tickets_.find(ticket); found != tickets_.end()) found->second.early.push_back(handed);
    });
  }

  void Release(const std::string& ticket) override {
    const absl::MutexLock lock(&mutex_);
    orders_.emplace_back([this, ticket] { released_.emplace_back(absl::Now(), ticket); });
  }

  std::vector<ProxyNews> TakeNews() override {
    const absl::MutexLock lock(&mutex_);
    return std::exchange(news_, {});
  }

 private:
  // Has the proxy's thread call `order`.
  void Order(std::function<void()> order) {
    const absl::MutexLock lock(&mutex_);
    orders_.push_back(std::move(order));
    curl_multi_wakeup(multi_.get());
  }

  void FollowOrders() {
    std::vector<std::function<void()>> orders;
    if (const absl::MutexLock lock(&mutex_); !orders_.empty()) orders.swap(orders_);
    for (const std::function<void()>& order : orders) order();
    for (; !released_.empty() && released_.front().first + kPermitGrace < absl::Now(); released_.pop_front())
      tickets_.erase(released_.front().second);
  }

  void Tell(ProxyNews news) {
    const absl::MutexLock lock(&mutex_);
    news_.push_back(std::move(news));
    if (news_.size() == 1) ring_();
  }

  void Run() {
    // OpenSSL writes without MSG_NOSIGNAL.
    sigset_t broken_pipe;
    sigemptyset(&broken_pipe);
    sigaddset(&broken_pipe, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &broken_pipe, nullptr);
    for (absl::Time due = absl::InfiniteFuture(); !stopped_;) {
      Listen(due);
      // After the reading, so that a request finds the permit that was given before it was made.
      FollowOrders();
      for (ServedCall& served : calls_) {
        if (!served.relay) Serve(served);
      }
      int running = 0;
      curl_multi_perform(multi_.get(), &running);
      Upstream::CollectResults(multi_.get());
      due = absl::InfiniteFuture();
      for (const ServedCall& served : calls_) {
        if (served.relay) due = std::min(due, served.relay->Work());
      }
      for (BrowserConnection& connection : connections_) {
        connection.protocol->Send();
        const size_t backlog = connection.channel.backlog();
        connection.channel.Flush();
        // A relay may be waiting for the room.
        if (backlog > kMaxQuietBacklog && connection.channel.backlog() < backlog) due = absl::InfinitePast();
      }
      connections_.remove_if([](const BrowserConnection& connection) { return connection.channel.is_closed(); });
      calls_.remove_if([](const ServedCall& served) { return served.call->is_over(); });
    }
    calls_.clear();
    connections_.clear();
  }

  // Waits for anything to happen, and reads what the browser has sent.
  void Listen(absl::Time due) {
    std::vector<curl_waitfd> watched{{listener_.get(), CURL_WAIT_POLLIN}};
    for (const BrowserConnection& connection : connections_) {
      const int events = CURL_WAIT_POLLIN | (connection.channel.backlog() > 0 ? CURL_WAIT_POLLOUT : 0);
      watched.push_back({connection.channel.fd(), static_cast<int16_t>(events)});
    }
    for (const ServedCall& served : calls_) {
      if (served.relay && served.relay->Watched().events != 0) watched.push_back(served.relay->Watched());
    }
    const absl::Duration wait = std::clamp(due - absl::Now(), absl::ZeroDuration(), kLongestPoll);
    curl_multi_poll(multi_.get(), watched.data(), watched.size(),
                    static_cast<int>(absl::ToInt64Milliseconds(absl::Ceil(wait, absl::Milliseconds(1)))), nullptr);

    auto outcome = watched.begin();
    for (BrowserConnection& connection : connections_) {
      if (((++outcome)->revents & CURL_WAIT_POLLIN) == 0) continue;
      const std::string bytes = connection.channel.Read();
      if (bytes.empty()) continue;
      connection.protocol->Receive(bytes, [this](const std::shared_ptr<Call>& call) {
        const std::string ticket(HeaderValue(call->headers, call->is_upgrade() ? "sec-websocket-key" : kTicketHeader));
        calls_.push_back({ticket, call});
      });
    }
    while (watched.front().revents != 0) {
      Descriptor socket(accept4(listener_.get(), nullptr, nullptr, SOCK_NONBLOCK | SOCK_CLOEXEC));
      if (socket.get() < 0) break;
      const int on = 1;
      setsockopt(socket.get(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
      connections_.emplace_back(std::move(socket));
    }
  }

  void Serve(ServedCall& served) {
    Call& call = *served.call;
    const auto found = tickets_.find(served.ticket);
    if (found == tickets_.end()) {
      if (call.is_upgrade() && absl::Now() < served.came_at + kPermitGrace) return;
      call.Begin(403, {}, /*has_body=*/false);
      return call.End(/*broken=*/false);
    }
    Relay::Setup setup{served.call, found->second.permit, multi_.get(), &routes_,
                       [this, ticket = served.ticket](auto what) { Tell({ticket, std::move(what)}); }};
    served.relay = call.is_upgrade() ? RelaySocket(std::move(setup)) : RelayResponse(std::move(setup));
    for (const v1::StreamEvent& event : std::exchange(found->second.early, {})) served.relay->Hand(event);
    // Its server has seen the key.
    if (call.is_upgrade()) tickets_.erase(found);
  }

  static constexpr size_t kMaxQuietBacklog = size_t{64} << 10;

  const Descriptor listener_;
  const int port_;
  const Routes routes_;
  const std::function<void()> ring_;
  const std::unique_ptr<CURLM, CURLMcode (*)(CURLM*)> multi_{curl_multi_init(), curl_multi_cleanup};

  absl::Mutex mutex_;
  std::vector<std::function<void()>> orders_ ABSL_GUARDED_BY(mutex_);
  std::vector<ProxyNews> news_ ABSL_GUARDED_BY(mutex_);

  // These belong to the proxy's thread.
  std::map<std::string, AdmittedTicket> tickets_;
  std::deque<std::pair<absl::Time, std::string>> released_;
  std::list<BrowserConnection> connections_;
  std::list<ServedCall> calls_;
  bool stopped_ = false;
  std::thread thread_;
};

}  // namespace

absl::StatusOr<std::shared_ptr<Proxy>> Proxy::Start(const std::vector<std::string>& browser_flags,
                                                    std::function<void()> ring) {
  static const CURLcode kInitialised = curl_global_init(CURL_GLOBAL_DEFAULT);
  if (kInitialised != CURLE_OK) return absl::InternalError(curl_easy_strerror(kInitialised));
  Descriptor listener(socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0));
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  auto* generic = reinterpret_cast<sockaddr*>(&address);
  socklen_t size = sizeof address;
  if (bind(listener.get(), generic, size) != 0 || listen(listener.get(), SOMAXCONN) != 0 ||
      getsockname(listener.get(), generic, &size) != 0) {
    return ErrnoStatus("cannot listen on loopback for the browser's requests");
  }
  return std::make_shared<LoopbackProxy>(std::move(listener), ntohs(address.sin_port), browser_flags, std::move(ring));
}

std::string Proxy::TrustFlag() { return "--ignore-certificate-errors-spki-list=" + ProxyKeyDigest(); }

std::string Proxy::NewTicket() {
  std::array<unsigned char, 16> bytes{};
  RAND_bytes(bytes.data(), bytes.size());
  return absl::BytesToHexString({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
}

}  // namespace retake
