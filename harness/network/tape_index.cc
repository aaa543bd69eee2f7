#include "harness/network/tape_index.h"

#include <algorithm>
#include <set>
#include <tuple>

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>

#include "harness/network/url.h"

namespace retake {
namespace {

std::string Identity(const TapeIndex::Key& key) { return absl::StrCat(key.method, " ", key.body_id, " ", key.url); }

// The request with no query, and with "*" for each word of its path that holds a digit.
std::string Shape(const TapeIndex::Key& key) {
  const absl::string_view origin = OriginOf(key.url);
  std::string shape = absl::StrCat(key.method, " ", origin);
  for (const absl::string_view word :
       absl::StrSplit(WithoutQuery(key.url).substr(origin.size()), absl::ByAnyChar("/."))) {
    absl::StrAppend(&shape, "/", std::ranges::any_of(word, absl::ascii_isdigit) ? "*" : word);
  }
  return shape;
}

std::set<absl::string_view> QueryParts(absl::string_view url) {
  return absl::StrSplit(url.substr(WithoutQuery(url).size()), absl::ByAnyChar("?&"), absl::SkipEmpty());
}

}  // namespace

void TapeIndex::Add(Key key) {
  Repeats& repeats = by_request_[Identity(key)];
  repeats.unused.push_back(repeats.last = entries_.size());
  by_shape_[Shape(key)].push_back(entries_.size());
  entries_.push_back({std::move(key)});
}

std::optional<TapeIndex::Match> TapeIndex::Take(const Key& key) {
  if (const auto same = by_request_.find(Identity(key)); same != by_request_.end()) {
    for (std::deque<size_t>& unused = same->second.unused; !unused.empty();) {
      const size_t position = unused.front();
      unused.pop_front();
      if (!std::exchange(entries_[position].used, true)) return Match{position};
    }
    return Match{same->second.last, Match::kRepeated};
  }

  const auto similar = by_shape_.find(Shape(key));
  if (similar == by_shape_.end()) return std::nullopt;
  const std::set<absl::string_view> query = QueryParts(key.url);
  const auto closeness = [&](size_t position) {
    const auto& [other, used] = entries_[position];
    const auto shared = std::ranges::count_if(QueryParts(other.url), [&](auto part) { return query.contains(part); });
    // Among the used the latest is best, and among the unused the earliest.
    const auto order = used ? static_cast<int64_t>(position) : -static_cast<int64_t>(position);
    return std::tuple(WithoutQuery(other.url) == WithoutQuery(key.url), shared, other.body_id == key.body_id, !used,
                      order);
  };
  const size_t best = std::ranges::max(similar->second, {}, closeness);
  entries_[best].used = true;
  return Match{best, Match::kNearest};
}

}  // namespace retake
