#pragma once

#include <optional>
#include <string>
#include <vector>

#include "harness/network/http.h"
#include "retake/v1/action.pb.h"

namespace retake {

// Whether a pattern such as "GET /api/*" or "*.js" names a request. The URL matches as in MatchesAnyUrl.
bool MatchesRequest(absl::string_view pattern, absl::string_view method, absl::string_view url);

// Whether a mock makes an answer up, and does not only delay the real one.
inline bool MakesAnswer(const v1::Mock& mock) {
  return mock.status() != 0 || mock.has_body() || mock.fail() || mock.never();
}

// Fills in the response that a mock makes up. A preflight is allowed all that it asks for.
void AnswerFromMock(const v1::Mock& mock, Message& message);

// A launch's mocks, its latency, and whether it is offline.
class Mocks {
 public:
  explicit Mocks(const v1::Settings& settings);

  void Change(const v1::ChangeNetwork& change);

  // Whether a mock may yet apply to such a request.
  bool Watches(const v1::Exchange& request) const;
  // Counts a request, and gives the mock that applies to it. A preflight gets that of its request, and is not counted.
  std::optional<v1::Mock> Take(const v1::Exchange& request);

  // The patterns of those that have applied to no request.
  std::vector<std::string> Unused() const;

  // Whether any mock has held answers back for others.
  bool has_ordered() const;
  bool offline() const { return offline_; }
  int64_t latency_ms() const { return latency_ms_; }
  // How often the mocks have been dropped.
  int resets() const { return resets_; }

 private:
  struct Entry {
    bool Matches(const v1::Exchange& request) const;

    v1::Mock mock;
    uint32_t matched = 0;
    bool dropped = false;
  };

  std::vector<Entry> entries_;
  bool offline_;
  int64_t latency_ms_;
  int resets_ = 0;
};

}  // namespace retake
