#include "tests/support/fake_transport.h"

namespace retake {
namespace {

class PeerTransport : public cdp::Transport {
 public:
  PeerTransport(FakePeer& peer, cdp::Inbox& inbox) : peer_(peer), inbox_(inbox) {}

  void Send(std::string message) override {
    const Json call = Json::Parse(message).value();
    if (++peer_.calls == peer_.failing_call) return Fail(call);
    if (hung_) return;
    JsonArray events;
    inbox_.Push(SerializeJson(JsonObject{{"id", call["id"].integer()}, {"result", peer_.answer(call, events)}}));
    for (const boost::json::value& event : events) inbox_.Push(SerializeJson(event));
  }

 private:
  void Fail(const Json& call) {
    switch (peer_.fault) {
      case Fault::kRefuse:
        return inbox_.Push(
            SerializeJson(JsonObject{{"id", call["id"].integer()}, {"error", JsonObject{{"message", "refused"}}}}));
      case Fault::kDie:
        return inbox_.Close(absl::UnavailableError("the browser died"));
      case Fault::kGarble:
        return inbox_.Push("{\"id\":");
      case Fault::kHang:
        hung_ = true;
    }
  }

  FakePeer& peer_;
  cdp::Inbox& inbox_;
  bool hung_ = false;
};

}  // namespace

std::unique_ptr<cdp::Transport> FakeTransport(FakePeer& peer, cdp::Inbox& inbox) {
  return std::make_unique<PeerTransport>(peer, inbox);
}

}  // namespace retake
