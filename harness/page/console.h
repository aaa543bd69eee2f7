#pragma once

#include <map>
#include <string>
#include <vector>

#include "harness/page/tabs.h"

namespace retake {

// Writes the console calls and uncaught errors of every frame and worker into the journal.
class Console {
 public:
  Console(PageContext& context, Tabs& tabs);

  // Workers run beside the page, so on the virtual clock their lines wait for this call, which gives them a fixed
  // place among the page's. It also makes sure that all which they have sent has arrived.
  absl::Status CollectFromWorkers();

 private:
  void Add(const cdp::SessionId& session, v1::LogEntry entry);

  PageContext& context_;
  Tabs& tabs_;
  // By the worker's name, which begins with its place among the workers.
  std::map<std::string, std::vector<v1::LogEntry>> from_workers_;
  // The latest question to each worker. One that has not answered is busy, and is not asked again.
  std::map<cdp::SessionId, cdp::Connection::Pending> questions_;
};

}  // namespace retake
