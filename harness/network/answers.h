#pragma once

#include <deque>
#include <functional>

#include "harness/network/local_network.h"
#include "harness/network/media_shelf.h"
#include "harness/network/mocks.h"
#include "harness/network/request.h"

namespace retake {

// Gets a paused hop its answer, from a server, the tape or a folder, and hands that to the page. Each call returns at
// once. The class Requests decides when to make each.
class Answers {
 public:
  Answers(PageContext& context, Tabs& tabs, Sources& sources, Lines& lines);

  // Makes the hop for a Fetch.requestPaused event.
  void Begin(Request& request, const cdp::SessionId& session, const Json& paused);

  // Sends a live hop ahead of its turn if nothing speaks against that, so that servers work side by side.
  void SendAhead(Request& request);

  // Numbers the hop, and answers it or sends it on.
  void Open(Request& request);

  // Answers a Fetch.authRequired event.
  void Authenticate(const cdp::SessionId& session, const Json& asked);
  // Takes in a response at which the browser has paused.
  static void ReceiveHead(Hop& hop, const Json& paused);

  // For a response that has not come through the proxy: reads the rest, unless it may never end, and then calls `done`.
  void ReadBody(const std::shared_ptr<Request>& request, const std::function<void()>& done);

  // Sends a hop that the tape has left unanswered to its server, if that is now its route.
  void Reroute(Request& request);

  // Gives the page the answer. Returns false if Conclude must wait for the browser to name a failure.
  bool Deliver(Request& request);

  // Tapes a delivered hop, and tells the journal of it.
  void Conclude(Request& request);

  // A player seeks at this tick, and may ask again for the start of its file.
  void NoteSeek() { sought_at_ = context_.page_time(); }

  // Tapes the hop as it stands.
  void Tape(const Hop& hop);

  void ChangeNetwork(const v1::ChangeNetwork& change);

  const Mocks& mocks() const { return mocks_; }
  LocalNetwork& local_network() { return local_network_; }
  bool has_proxy() const { return lines_.has_proxy(); }
  // The launch's latest requests, as the tape has them, without their responses.
  const std::deque<Message>& sent() const { return sent_; }

 private:
  bool IsHeldMedia(const Hop& hop) const {
    return context_.is_virtual() && hop.message.exchange.resource_type() == "Media";
  }
  Sources::Route RouteOf(const Hop& hop) const;
  bool IsCutOff(const v1::Exchange& exchange) const;
  // Gives the hop its route, its hold and, unless it is live, its answer.
  void Choose(Request& request);
  absl::Status AnswerFromTape(Hop& hop);
  void Send(Request& request);
  Permit PermitFor(const Request& request) const;
  void NoteOrigin(const Hop& hop);
  void Remember(const Message& request);
  void TellOffline(const cdp::SessionId& session);

  PageContext& context_;
  Tabs& tabs_;
  Sources& sources_;
  Lines& lines_;
  Mocks mocks_;
  LocalNetwork local_network_;
  MediaShelf shelf_;
  std::deque<Message> sent_;
  size_t sent_bytes_ = 0;
  // Each hop and origin whose challenge has been answered.
  absl::flat_hash_set<std::string> authenticated_;
  int64_t sought_at_ = -1;
  // Zero until the launch has sent a request.
  uint32_t launch_step_ = 0;
};

}  // namespace retake
