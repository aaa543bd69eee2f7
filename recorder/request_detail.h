#pragma once

// A recorded request in full, as it may be shown: with stand-ins for tokens, as well as for secrets.

#include <cstddef>
#include <cstdint>
#include <string>

#include "recorder/recording.h"
#include "recorder/sharing.h"

namespace retake {

struct RequestDetail {
  struct Body {
    // Its start, if it is text.
    std::string text;
    // What `text` does not tell, such as "2 MiB that are not text". Empty if it is the whole body.
    std::string note;
  };

  v1::Exchange exchange;
  Body sent;
  Body received;
};

// The request that has `number`, with up to `limit` bytes of each body. `tokens` are those of `recording`.
absl::StatusOr<RequestDetail> DetailOfRequest(const Recording& recording, const TokenReplacer& tokens, uint32_t number,
                                              size_t limit);
RequestDetail DetailOfRequest(const Recording& recording, const TokenReplacer& tokens, const v1::Exchange& exchange,
                              size_t limit);

// Such as "POST http://localhost/orders → 500".
std::string Describe(const v1::Exchange& exchange);

// Its headers and bodies, laid out as HTTP has them.
std::string RequestText(const RequestDetail& detail);

// Whether bytes can be shown as text.
bool IsText(absl::string_view bytes);

}  // namespace retake
