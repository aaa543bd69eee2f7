#pragma once

#include <memory>
#include <string>

#include "base/cancel.h"
#include "base/files.h"
#include "harness/cdp/inbox.h"

namespace retake::cdp {

// Carries whole CDP messages. Its own thread frames what arrives into an inbox, and closes the inbox with
// UNAVAILABLE when the browser goes away. The inbox must outlive it.
class Transport {
 public:
  virtual ~Transport() = default;

  // A failure shows as a closed inbox.
  virtual void Send(std::string message) = 0;
};

// Over a socket whose other end is descriptors 3 and 4 of a browser started with --remote-debugging-pipe.
std::unique_ptr<Transport> OpenPipe(Descriptor socket, Inbox& inbox);

// To a browser's ws:// address, or to the one that its http:// address names in /json/version.
absl::StatusOr<std::unique_ptr<Transport>> OpenWebSocket(const std::string& url, Inbox& inbox,
                                                         const CancelCheck& cancelled);

}  // namespace retake::cdp
