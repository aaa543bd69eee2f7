#pragma once

#include <functional>

#include "harness/network/media_shelf.h"
#include "harness/network/mocks.h"
#include "harness/network/request.h"

namespace retake {

// Gets a paused hop its answer, from a server, the tape or a folder, and hands that to the page. Each call returns at
// once. The class Requests decides when to make each.
class Answers {
 public:
  Answers(PageContext& context, Sources& sources) : context_(context), sources_(sources), mocks_(context.settings) {}

  Mocks& mocks() { return mocks_; }

  // Makes the hop for a Fetch.requestPaused event. A live one is sent at once, so that servers work side by side.
  void Begin(Request& request, const cdp::SessionId& session, const Json& paused);

  // Numbers the hop, and answers it unless a server is to.
  void Open(Request& request);

  // Answers a Fetch.authRequired event.
  void Authenticate(const cdp::SessionId& session, const Json& asked);
  // Takes in the head of a server's response.
  static void ReceiveHead(Hop& hop, const Json& paused);

  // Reads the rest, unless it may never end, and then calls `done`.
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

 private:
  bool IsHeldMedia(const Hop& hop) const {
    return context_.is_virtual() && hop.message.exchange.resource_type() == "Media";
  }
  Sources::Route RouteOf(const Hop& hop) const;
  void Send(Hop& hop);
  void Report(const Hop& hop);

  PageContext& context_;
  Sources& sources_;
  Mocks mocks_;
  MediaShelf shelf_;
  // Each hop and origin whose challenge has been answered.
  absl::flat_hash_set<std::string> authenticated_;
  int64_t sought_at_ = -1;
};

}  // namespace retake
