#include "service/sessions/capacity.h"

#include <absl/strings/str_cat.h>

#include "base/text.h"

namespace retake {

absl::StatusOr<Capacity::Slot> Capacity::Take() {
  if (draining_) return absl::UnavailableError("the service is stopping, and opens no new session");
  for (int used = used_; used < limit_;) {
    if (used_.compare_exchange_weak(used, used + 1)) return Slot(this);
  }
  return absl::ResourceExhaustedError(absl::StrCat("the service is at its limit of ", CountOf(limit_, "session"),
                                                   ": close one, or raise --max-sessions"));
}

}  // namespace retake
