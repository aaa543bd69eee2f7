#include "harness/network/media_shelf.h"

#include <algorithm>

#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/strip.h>

namespace retake {
namespace {

constexpr size_t kShelfSize = size_t{128} << 20;

std::string ContentRange(size_t offset, size_t size) {
  return absl::StrCat("bytes ", offset, "-", size - 1, "/", size);
}

}  // namespace

bool IsWholeFile(const Message& message) {
  const v1::Exchange& exchange = message.exchange;
  if (message.response_body.empty()) return false;
  return exchange.status() == 200 ||
         HeaderValue(exchange.response_headers(), "content-range") == ContentRange(0, message.response_body.size());
}

v1::Exchange RangeHead(const Message& whole, size_t offset) {
  v1::Exchange head;
  head.set_status(206);
  Headers& headers = *head.mutable_response_headers() = whole.exchange.response_headers();
  const auto set = [&](absl::string_view name, const std::string& value) {
    RemoveHeader(headers, name);
    AddHeader(headers, name, value);
  };
  set("Accept-Ranges", "bytes");
  set("Content-Length", absl::StrCat(whole.response_body.size() - offset));
  set("Content-Range", ContentRange(offset, whole.response_body.size()));
  return head;
}

void MediaShelf::Keep(const std::string& url, const Message& whole) {
  std::erase_if(files_, [&](const auto& file) { return file.first == url; });
  files_.emplace_front(url, whole);
  size_t size = 0;
  const auto overflows = [&](const auto& file) { return (size += file.second.response_body.size()) > kShelfSize; };
  files_.erase(std::ranges::find_if(files_, overflows), files_.end());
}

std::optional<Message> MediaShelf::Answer(const std::string& url, const v1::Exchange& request, bool seeking) const {
  const absl::string_view range = absl::StripPrefix(HeaderValue(request.request_headers(), "range"), "bytes=");
  const auto file = std::ranges::find_if(files_, [&](const auto& kept) { return kept.first == url; });
  size_t offset = 0;
  if (file == files_.end() || !absl::SimpleAtoi(range.substr(0, range.find('-')), &offset)) return std::nullopt;
  if ((offset == 0 && !seeking) || offset >= file->second.response_body.size()) return std::nullopt;
  return Message{.exchange = RangeHead(file->second, offset),
                 .response_body = file->second.response_body.substr(offset)};
}

}  // namespace retake
