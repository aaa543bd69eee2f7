#pragma once

#include <string>

#include <absl/container/flat_hash_map.h>

#include "harness/network/http.h"
#include "harness/page/tabs.h"

namespace retake {

// Knows which of a launch's pages came from public addresses. As in Chromium, those may not reach loopback or the local
// network, except by sending their tab there.
class LocalNetwork {
 public:
  LocalNetwork(PageContext& context, Tabs& tabs);

  // Call it before the page gets a document or a worker's script.
  void NoteDocument(absl::string_view url, bool has_public_address);

  // Whether a request with these headers may reach only public addresses. `frame_id` is the frame that sent it or, if
  // it `is_document`, the frame that it is for. It may be empty.
  bool IsPublicOnly(std::string frame_id, const Headers& headers, bool is_document) const;

  // Says in the journal that a request was stopped.
  void ReportBlocked(absl::string_view label, absl::string_view url);

 private:
  struct Place {
    std::string origin;
    std::string parent_id;
  };

  PageContext& context_;
  Tabs& tabs_;
  bool is_permitted_;
  bool has_seen_public_ = false;
  // An origin that has been public once stays so, whatever its name leads to later.
  absl::flat_hash_map<std::string, bool> is_public_by_origin_;
  absl::flat_hash_map<std::string, Place> frames_;
};

}  // namespace retake
