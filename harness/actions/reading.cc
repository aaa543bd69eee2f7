#include <array>
#include <charconv>
#include <optional>
#include <utility>
#include <vector>

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include "base/text.h"
#include "harness/actions/aiming.h"
#include "harness/actions/perform.h"
#include "harness/page/roles.h"
#include "harness/page/script.h"

namespace retake {
namespace {

constexpr int64_t kDefaultPromiseMs = 10'000;
constexpr size_t kMaxResultSize = size_t{64} << 10;

// A value's JSON, with stand-ins for the secrets in its keys, strings and numbers.
std::string CleanJson(const Json& json, const Journal& journal) {
  const auto quoted = [&](absl::string_view text) {
    return SerializeJson(boost::json::string(journal.Clean(text, kMaxResultSize)));
  };
  if (!json.exists()) return "null";
  if (json.is_string()) return quoted(json.view());
  std::vector<std::string> parts;
  for (const Json& item : json.items()) parts.push_back(CleanJson(item, journal));
  for (const auto& [key, value] : json.members()) parts.push_back(quoted(key) + ":" + CleanJson(value, journal));
  if (json.value().is_array()) return absl::StrCat("[", absl::StrJoin(parts, ","), "]");
  if (json.value().is_object()) return absl::StrCat("{", absl::StrJoin(parts, ","), "}");
  std::string text = SerializeJson(json.value());
  // Boost would write 0.5 as 5E-1.
  if (std::array<char, 32> digits; json.value().is_double())
    text.assign(digits.data(), std::to_chars(digits.begin(), digits.end(), json.number()).ptr);
  return journal.Clean(text, kMaxResultSize) == text ? text : quoted(text);
}

}  // namespace

absl::Status Perform(Driver& driver, const v1::Evaluate& evaluate, v1::Step& step) {
  PageContext& context = driver.context;
  Dom::Subject subject{driver.tabs.current()->frames.front()};
  std::optional<int64_t> element;
  if (evaluate.has_target()) {
    ASSIGN_OR_RETURN(subject, AwaitElement(driver, evaluate.target(), /*may_be_hidden=*/true));
    ASSIGN_OR_RETURN(const std::vector<int64_t> nodes,
                     BackendNodesOf(context.cdp, subject.frame.isolated, "dom.subjects()"));
    if (!nodes.empty()) element = nodes.front();
  }
  const int64_t limit = evaluate.limit_ms() > 0 ? evaluate.limit_ms() : kDefaultPromiseMs;
  const int64_t end = context.page_time() + limit;
  bool has_flushed = false;
  const auto let_page_run = [&]() -> absl::Status {
    if (!std::exchange(has_flushed, true)) return driver.clock->Flush(/*with_motion=*/false).status();
    if (context.page_time() < end) return driver.settler.WaitForChange(end - context.page_time());
    return absl::FailedPreconditionError(absl::StrCat("the script's promise is still pending after ", limit, " ms"));
  };
  ASSIGN_OR_RETURN(std::string json,
                   RunScript(context.cdp, subject.frame.main, evaluate.script(), element, let_page_run));
  // The page may have replaced JSON.stringify.
  const absl::StatusOr<Json> value = Json::Parse(json);
  if (!value.ok()) return absl::FailedPreconditionError("the script's value cannot be written as JSON");
  json = CleanJson(*value, context.journal);
  step.set_result(json.size() <= kMaxResultSize ? json
                                                : SerializeJson(boost::json::string(Shorten(json, kMaxResultSize))));
  return absl::OkStatus();
}

absl::Status Perform(Driver& driver, const v1::ReadOutline& outline, v1::Step&) {
  return outline.has_target() ? AwaitElement(driver, outline.target()).status() : absl::OkStatus();
}

}  // namespace retake
