#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include <absl/container/flat_hash_map.h>

namespace retake {

// Finds which recorded request a new one repeats. Equal requests take the recorded ones in order.
class TapeIndex {
 public:
  struct Key {
    std::string method;
    std::string url;
    // Equal for equal bodies.
    std::string body_id;
  };

  struct Match {
    // As in the calls to Add, from 0.
    size_t position = 0;
    enum Kind { kExact, kRepeated, kNearest } kind = kExact;
  };

  void Add(Key key);

  // With no exact match left, gives the nearest request with the same method: one to the same path, or else to a
  // path that differs only in a part that holds digits, as an id or a hash does.
  std::optional<Match> Take(const Key& key);

  // Whether Take has given the request at this position.
  bool WasTaken(size_t position) const { return entries_[position].used; }

 private:
  struct Entry {
    Key key;
    bool used = false;
  };
  struct Repeats {
    std::deque<size_t> unused;
    size_t last = 0;
  };

  std::vector<Entry> entries_;
  absl::flat_hash_map<std::string, Repeats> by_request_;
  absl::flat_hash_map<std::string, std::vector<size_t>> by_shape_;
};

}  // namespace retake
