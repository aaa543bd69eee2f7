#include "harness/page/console.h"

#include <algorithm>

#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>

namespace retake {
namespace {

constexpr size_t kMaxStackFrames = 12;
constexpr size_t kMaxWaitingLogs = 10'000;

v1::LogLevel LevelOf(absl::string_view type) {
  if (type == "error" || type == "assert") return v1::LOG_LEVEL_ERROR;
  if (type == "warning") return v1::LOG_LEVEL_WARNING;
  if (type == "info") return v1::LOG_LEVEL_INFO;
  return type == "debug" ? v1::LOG_LEVEL_DEBUG : v1::LOG_LEVEL_LOG;
}

// The runtime has turned a console call's arguments into text already. This is for thrown values, and as a fallback.
std::string DescribeValue(const Json& value) {
  if (value["value"].is_string()) return value["value"].text();
  if (value["subtype"].view() != "error" && value["preview"]["properties"].exists()) {
    std::vector<std::string> parts;
    for (const Json& property : value["preview"]["properties"].items()) {
      parts.push_back(absl::StrCat(property["name"].view(), ": ", property["value"].view()));
    }
    return absl::StrCat("{", absl::StrJoin(parts, ", "), "}");
  }
  const absl::string_view description = value["description"].view();
  if (!description.empty()) return std::string(description.substr(0, description.find("\n    at ")));
  return value["type"].view() == "undefined" ? "undefined" : SerializeJson(value["value"].value());
}

// The frames of a stack that are the page's own.
std::vector<Json> PageFrames(const Json& stack) {
  std::vector<Json> frames = stack["callFrames"].items();
  std::erase_if(frames, [](const Json& frame) { return frame["url"].view() == "retake-runtime"; });
  frames.resize(std::min(frames.size(), kMaxStackFrames));
  return frames;
}

void SetLocation(const Json& place, v1::LogEntry& entry) {
  if (place["url"].view().empty() || place["url"].view() == "retake-runtime") return;
  entry.set_url(place["url"].text());
  entry.set_line(place["lineNumber"].integer() + 1);
  entry.set_column(place["columnNumber"].integer() + 1);
}

// The page's own frames in an error's description, a frame a line.
std::string StackIn(absl::string_view description) {
  std::vector<absl::string_view> frames;
  for (absl::string_view line : absl::StrSplit(description, '\n')) {
    if (absl::StartsWith(line, "    at ") && !absl::StrContains(line, "retake-runtime") &&
        frames.size() < kMaxStackFrames)
      frames.push_back(line.substr(4));
  }
  return absl::StrJoin(frames, "\n");
}

v1::LogEntry FromConsoleCall(const Json& call) {
  v1::LogEntry entry;
  entry.set_source(v1::LOG_SOURCE_CONSOLE);
  entry.set_level(LevelOf(call["type"].view()));
  std::vector<Json> arguments = call["args"].items();
  // The runtime has worded the line, and sends an error that was in it along.
  if (arguments.size() == 2 && arguments[0]["value"].is_string() && arguments[1]["type"].view() == "object") {
    entry.set_stack(StackIn(arguments[1]["description"].view()));
    arguments.pop_back();
  }
  entry.set_text(
      absl::StrJoin(arguments, " ", [](std::string* text, const Json& value) { *text += DescribeValue(value); }));
  if (const std::vector<Json> frames = PageFrames(call["stackTrace"]); !frames.empty()) SetLocation(frames[0], entry);
  return entry;
}

v1::LogEntry FromException(const Json& details) {
  v1::LogEntry entry;
  entry.set_source(v1::LOG_SOURCE_PAGE_ERROR);
  entry.set_level(v1::LOG_LEVEL_ERROR);
  const bool rejection = absl::StrContains(details["text"].view(), "(in promise)");
  entry.set_text(details["exception"].exists()
                     ? absl::StrCat(DescribeValue(details["exception"]), rejection ? " (unhandled rejection)" : "")
                     : details["text"].text());
  SetLocation(details, entry);
  std::vector<std::string> lines;
  for (const Json& frame : PageFrames(details["stackTrace"])) {
    if (entry.url().empty()) SetLocation(frame, entry);
    const absl::string_view url = frame["url"].view();
    const std::string place = absl::StrCat(url.empty() ? "<anonymous>" : url, ":", frame["lineNumber"].integer() + 1,
                                           ":", frame["columnNumber"].integer() + 1);
    const absl::string_view name = frame["functionName"].view();
    lines.push_back(name.empty() ? absl::StrCat("at ", place) : absl::StrCat("at ", name, " (", place, ")"));
  }
  entry.set_stack(absl::StrJoin(lines, "\n"));
  return entry;
}

}  // namespace

Console::Console(PageContext& context, Tabs& tabs) : context_(context), tabs_(tabs) {
  cdp::Connection& cdp = context_.cdp;
  tabs.OnAttach([&cdp](const Target& target) { cdp.Post(target.session, "Log.enable"); });
  cdp.On("Runtime.consoleAPICalled", [this](auto& session, auto& call) {
    if (call["type"].view() != "endGroup" && call["type"].view() != "clear") Add(session, FromConsoleCall(call));
  });
  cdp.On("Runtime.exceptionThrown",
         [this](auto& session, auto& event) { Add(session, FromException(event["exceptionDetails"])); });
  cdp.On("Log.entryAdded", [this](auto& session, auto& event) {
    // Failed requests and workers' lines come by other ways. The browser's other warnings depend on its speed.
    const Json added = event["entry"];
    const absl::string_view source = added["source"].view();
    if (source == "network" || source == "worker") return;
    if (added["level"].view() != "error" && !(added["level"].view() == "warning" && source == "security")) return;
    v1::LogEntry entry;
    entry.set_source(v1::LOG_SOURCE_BROWSER);
    entry.set_level(LevelOf(added["level"].view()));
    entry.set_text(added["text"].text());
    entry.set_url(added["url"].text());
    Add(session, std::move(entry));
  });
}

void Console::Add(const cdp::SessionId& session, v1::LogEntry entry) {
  const Target* target = tabs_.Find(session);
  if (context_.is_virtual() && target != nullptr && target->is_worker()) {
    std::vector<v1::LogEntry>& waiting = from_workers_[target->name];
    waiting.push_back(std::move(entry));
    if (waiting.size() < kMaxWaitingLogs) return;
    for (v1::LogEntry& flooding : std::exchange(waiting, {})) context_.journal.Log(std::move(flooding));
  } else {
    context_.journal.Log(std::move(entry));
  }
}

absl::Status Console::CollectFromWorkers() {
  std::erase_if(questions_, [](const auto& entry) { return entry.second.result->has_value(); });
  std::vector<cdp::Connection::Pending> asked;
  for (const auto& [session, target] : tabs_.targets()) {
    if (target.kind != Target::kWorker || questions_.contains(session)) continue;
    asked.push_back(questions_[session] =
                        context_.cdp.Send(session, "Runtime.evaluate", {{"expression", "0"}, {"disableBreaks", true}}));
  }
  const auto answered = [&] { return std::ranges::all_of(asked, [](auto& call) { return call.result->has_value(); }); };
  RETURN_IF_ERROR(context_.cdp.WaitUntil(answered, absl::Now() + absl::Seconds(2), "a worker").status());
  for (auto& [name, entries] : std::exchange(from_workers_, {})) {
    for (v1::LogEntry& entry : entries) context_.journal.Log(std::move(entry));
  }
  return absl::OkStatus();
}

}  // namespace retake
