#pragma once

#include <memory>
#include <string>

#include "harness/network/replies.h"
#include "harness/network/requests.h"
#include "harness/page/clock.h"

namespace retake {

// Carries WebSocket messages and streamed response bodies to the page, at ticks, from a server or from the tape. The
// page uses the browser's own objects, whose connections end at the proxy. Without a proxy it only tapes what it sees.
class Streams {
 public:
  Streams(PageContext& context, Tabs& tabs, Runtime& runtime, Clock& clock, Sources& sources, Lines& lines,
          Requests& requests);

  // Where a tick lies.
  enum class Phase {
    // Within an action.
    kActing,
    // After it. A socket that has answered may have more to say.
    kSettling,
    // After the quiet period. What a server pushes unasked is left for the next step, or this one would never end.
    kEnding,
    // Between two steps. Nothing is waited for.
    kPausing,
  };

  // Delivers what has come, after a wait for the replies that the page has asked for. Says whether it did.
  absl::StatusOr<bool> Pass(Phase phase);

  // As a pass, for a body whose head has just been delivered. Events are left to the pass.
  absl::Status Drain(const std::string& request_id);

  // Whether the page has connected or sent, and no pass has followed.
  bool KeepsStepGoing() const;

  // Whether a server may send more.
  bool AwaitsServer() const;

  // Whether a server has sent something that the page has yet to get.
  bool HasArrivals() const;

  // Whether a reply has been delivered since the last call. What a server pushes unasked keeps no step going.
  bool TakeActivity() { return std::exchange(active_, false); }

  // As Gate::EndStep.
  std::vector<std::string> EndStep(bool at_limit);

 private:
  void ListenToBodies();
  void ListenToSockets();
  // Calls `listener` for each CDP event of this name that is about a stream.
  void OnEvent(const char* name, const std::function<void(Stream&, const Json&)>& listener);
  Stream& Connect(Stream details, const v1::Exchange* recorded_head, uint32_t exchange);
  void ConnectBody(const Request& request);
  void ConnectSocket(const cdp::SessionId& session, const Json& created);
  void AdmitHandshake(Stream& socket, const Json& handshake);
  void Follow(Stream& stream, std::shared_ptr<Line> line);
  void NoteSend(Stream& stream, v1::StreamEvent event);
  void NoteArrival(Stream& stream, v1::StreamEvent event);
  // Holds the clock until the page has taken what it was handed, and the proxy has what the page has sent.
  void Expect(const Stream& stream);
  void NoteGone(Stream& stream);
  absl::StatusOr<bool> Pass(Stream& stream, Phase phase);
  absl::Status AwaitReply(Stream& stream, bool is_addition);
  void ReportFlow(Stream& stream);
  // Whether a secret or a token may reach from a piece of a body into the next that has come.
  bool CutsValue(const Stream& stream, const v1::StreamEvent& piece) const;
  bool IsDue(Stream& stream);
  // Says whether any of the first `limit` events was due.
  absl::StatusOr<bool> DeliverDue(Stream& stream, size_t limit);
  void Hand(Stream& stream, v1::StreamEvent event);
  void LogFailure(const Stream& stream);
  void Tape(const Stream& stream, v1::StreamEvent event);
  static void Break(Stream& stream);

  PageContext& context_;
  Tabs& tabs_;
  Runtime& runtime_;
  Clock& clock_;
  Sources& sources_;
  Lines& lines_;
  Answers& answers_;
  std::vector<std::shared_ptr<Stream>> streams_;
  // As Stream::unseen_sends, for the closing of any socket.
  int64_t unseen_closes_ = 0;
  bool active_ = false;
  Replies replies_;
};

}  // namespace retake
