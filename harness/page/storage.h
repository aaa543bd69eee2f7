#pragma once

#include <map>
#include <set>
#include <string>

#include "harness/page/tabs.h"

namespace retake {

// Loads the launch's cookies, local storage and IndexedDB, and reads them back.
class Storage {
 public:
  Storage(PageContext& context, Tabs& tabs);

  // Must come before Tabs::Adopt, with the same `browser_context`.
  absl::Status LoadDatabases(const std::string& browser_context);

  // With `as_of_start`, a cookie lives as long from now as it had left at the launch's start time.
  absl::Status LoadCookies(bool as_of_start);

  // All that the launch was given or has stored, also for origins that it has left. No step but closing may follow.
  absl::StatusOr<v1::StorageState> Read();

 private:
  void Seed(const cdp::SessionId& session);

  PageContext& context_;
  Tabs& tabs_;
  // The origins that may have databases.
  std::set<std::string> origins_;
  // Local storage by origin. CDP can read only an origin that a frame has open, so its changes are followed instead.
  std::map<std::string, std::map<std::string, std::string>> items_;
  // By origin, until a document has had them: the scripts that fill its storage, each with its session.
  std::map<std::string, std::vector<std::pair<cdp::SessionId, std::string>>> unseeded_;
};

}  // namespace retake
