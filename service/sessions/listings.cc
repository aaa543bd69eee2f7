#include "service/sessions/listings.h"

#include <algorithm>
#include <functional>

namespace retake {
namespace {

constexpr size_t kMaxUnfinishedListings = 8;

}  // namespace

absl::StatusOr<Listings::Page> Listings::Next(const TranscriptFolder& folder, const std::string& token, size_t size) {
  Names names = Resume(token);
  if (!names) {
    ASSIGN_OR_RETURN(std::vector<std::string> listed, folder.List());
    names = std::make_shared<const std::vector<std::string>>(std::move(listed));
  }
  const auto first = token.empty() ? names->begin() : std::ranges::upper_bound(*names, token, std::greater());
  const auto end = first + std::min(static_cast<ptrdiff_t>(size), names->end() - first);
  Page page{.names = {first, end}};
  if (end == names->end()) return page;
  page.next_token = page.names.back();
  const std::lock_guard lock(mutex_);
  unfinished_.emplace_front(page.next_token, names);
  if (unfinished_.size() > kMaxUnfinishedListings) unfinished_.pop_back();
  return page;
}

Listings::Names Listings::Resume(const std::string& token) {
  const std::lock_guard lock(mutex_);
  const auto found = std::ranges::find(unfinished_, token, &std::pair<std::string, Names>::first);
  if (found == unfinished_.end()) return nullptr;
  Names names = std::move(found->second);
  unfinished_.erase(found);
  return names;
}

}  // namespace retake
