#pragma once

#include <functional>
#include <memory>

#include "base/json.h"
#include "harness/cdp/transport.h"

namespace retake {

enum class Fault {
  // The call gets an error.
  kRefuse,
  // The browser goes away.
  kDie,
  // The answer is not JSON.
  kGarble,
  // Neither this call nor any later one is answered.
  kHang,
};

// What a fake transport does, and what it has heard. The test keeps it, and may change it between calls.
struct FakePeer {
  // The result of a call. What it adds to `events` is sent after the result.
  std::function<JsonObject(const Json& call, JsonArray& events)> answer = [](auto&, auto&) { return JsonObject(); };
  // Counted from 1. With 0, none fails.
  int failing_call = 0;
  Fault fault = Fault::kRefuse;
  int calls = 0;
};

// A transport with no thread, which answers each call into `inbox` at once. Both arguments must outlive it.
std::unique_ptr<cdp::Transport> FakeTransport(FakePeer& peer, cdp::Inbox& inbox);

}  // namespace retake
