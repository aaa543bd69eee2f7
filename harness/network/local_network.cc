#include "harness/network/local_network.h"

#include <algorithm>
#include <optional>

#include <absl/strings/str_cat.h>
#include <absl/strings/strip.h>

#include "harness/network/url.h"

namespace retake {

LocalNetwork::LocalNetwork(PageContext& context, Tabs& tabs)
    : context_(context),
      tabs_(tabs),
      is_permitted_(std::ranges::count(context.settings.permissions(), "local-network-access") > 0) {
  context_.cdp.On("Page.frameAttached", [this](auto&, const Json& event) {
    frames_[event["frameId"].text()].parent_id = event["parentFrameId"].text();
  });
  context_.cdp.On("Page.frameNavigated", [this](auto&, const Json& event) {
    const absl::string_view url = absl::StripPrefix(event["frame"]["url"].view(), "blob:");
    frames_[event["frame"]["id"].text()].origin = std::string(OriginOf(url));
  });
  context_.cdp.On("Page.frameDetached", [this](auto&, const Json& event) {
    if (event["reason"].view() != "swap") frames_.erase(event["frameId"].view());
  });
}

void LocalNetwork::NoteDocument(absl::string_view url, bool has_public_address) {
  is_public_by_origin_[OriginOf(url)] |= has_public_address;
  has_seen_public_ = has_seen_public_ || has_public_address;
}

bool LocalNetwork::IsPublicOnly(std::string frame_id, const Headers& headers, bool is_document) const {
  const bool is_for_tab = is_document && std::ranges::count(tabs_.all(), frame_id, &Tab::id) > 0;
  if (!has_seen_public_ || is_permitted_ || is_for_tab) return false;
  // A sender of which nothing is known, such as a blank window, may be a public page's.
  std::optional<bool> is_public;
  const auto judge_by = [&](absl::string_view url) {
    const auto known = is_public_by_origin_.find(OriginOf(url));
    if (known != is_public_by_origin_.end()) is_public = is_public.value_or(false) || known->second;
    return known != is_public_by_origin_.end();
  };
  judge_by(HeaderValue(headers, "origin"));
  judge_by(HeaderValue(headers, "referer"));
  // A frame without an origin of its own is its parent's. Either may send a frame to a new document.
  for (auto frame = frames_.find(frame_id); frame != frames_.end(); frame = frames_.find(frame_id)) {
    const bool is_known = judge_by(frame->second.origin);
    if (!std::exchange(is_document, false) && is_known) break;
    frame_id = frame->second.parent_id;
  }
  return is_public.value_or(true);
}

void LocalNetwork::ReportBlocked(absl::string_view label, absl::string_view url) {
  context_.journal.Note(v1::EVENT_KIND_BLOCKED,
                        absl::StrCat(label,
                                     " was stopped: a public page may reach the local network only with the "
                                     "permission local-network-access"),
                        url);
}

}  // namespace retake
