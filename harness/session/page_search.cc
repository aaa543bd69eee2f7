#include "harness/session/page_search.h"

#include <absl/strings/match.h>

#include "recorder/recording.h"

namespace retake {

bool PageContains(absl::string_view text, Driver* driver, const std::filesystem::path& transcript) {
  if (driver == nullptr) return false;
  const std::string search =
      CallExpression("((text) => document.documentElement?.outerHTML.includes(text))", {std::string(text).c_str()});
  for (const Frame& frame : std::vector(driver->tabs.current()->frames)) {
    if (driver->runtime.Evaluate(frame.isolated, search).value_or(Json()).boolean()) return true;
  }
  const auto recording = Recording::Open(transcript);
  if (!recording.ok()) return false;
  absl::flat_hash_set<std::string> searched = {""};
  return std::ranges::any_of((*recording)->exchanges(), [&](const v1::Exchange& exchange) {
    const std::string& type = exchange.resource_type();
    return type != "Image" && type != "Font" && type != "Media" &&
           searched.insert(exchange.response_body_id()).second &&
           absl::StrContains((*recording)->ReadBlob(exchange.response_body_id()).value_or(""), text);
  });
}

}  // namespace retake
