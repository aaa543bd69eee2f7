#include "harness/page/script.h"

#include <absl/cleanup/cleanup.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/time/clock.h>

#include "harness/page/js/evaluate/result_of.js.h"

namespace retake {
namespace {

constexpr char kScriptObjects[] = "retake-script";
// The wall time after which a script that has not yielded is ended, so that it does not cost the session its page.
constexpr int kMaxBusyMs = 5000;

absl::Status Thrown(const Json& details) {
  const Json thrown = details["exception"];
  std::string words = thrown["description"].text();
  if (words.empty()) words = thrown["value"].exists() ? SerializeJson(thrown["value"].value()) : details["text"].text();
  return absl::FailedPreconditionError("the script threw " + words.substr(0, words.find("\n    at ")));
}

// The remote object that a command gives once the script has ended.
absl::StatusOr<Json> AwaitScript(cdp::Connection& cdp, const World& world, const cdp::Connection::Pending& pending,
                                 absl::FunctionRef<absl::Status()> let_page_run) {
  const auto next = cdp.Send(world.session, "Runtime.evaluate", {{"expression", "0"}});
  const auto has_yielded = [&] { return pending.result->has_value() || next.result->has_value(); };
  ASSIGN_OR_RETURN(const bool yielded,
                   cdp.WaitUntil(has_yielded, absl::Now() + absl::Milliseconds(kMaxBusyMs), "the script"));
  if (!yielded) {
    RETURN_IF_ERROR(cdp::UnlessGone(cdp.Call(world.session, "Runtime.terminateExecution").status()));
    return absl::FailedPreconditionError(absl::StrCat("the script was stopped after ", kMaxBusyMs, " ms of work"));
  }
  for (;;) {
    // The page answers in order, so after this it is known whether the script has ended by this tick.
    RETURN_IF_ERROR(cdp::UnlessGone(cdp.Call(world.session, "Runtime.evaluate", {{"expression", "0"}}).status()));
    if (pending.result->has_value()) break;
    RETURN_IF_ERROR(let_page_run());
  }
  const absl::StatusOr<Json>& answer = **pending.result;
  if (answer.ok()) {
    if ((*answer)["exceptionDetails"].exists()) return Thrown((*answer)["exceptionDetails"]);
    return (*answer)["result"];
  }
  RETURN_IF_ERROR(cdp.failure());
  const absl::string_view cause = answer.status().message();
  if (absl::StrContains(cause, "collected")) return absl::FailedPreconditionError("the script's promise can never end");
  return absl::FailedPreconditionError("the page was left before the script had ended");
}

// A CDP RemoteObject as a CallArgument.
JsonObject AsArgument(const Json& object) {
  JsonObject argument;
  for (const char* key : {"objectId", "unserializableValue", "value"}) {
    if (object[key].exists()) argument[key] = object[key].value();
  }
  return argument;
}

}  // namespace

absl::StatusOr<std::string> RunScript(cdp::Connection& cdp, const World& world, const std::string& script,
                                      std::optional<int64_t> element, absl::FunctionRef<absl::Status()> let_page_run) {
  if (world.session.empty()) return absl::FailedPreconditionError("the frame has no document");
  const absl::Cleanup release = [&] {
    cdp.Post(world.session, "Runtime.releaseObjectGroup", {{"objectGroup", kScriptObjects}});
  };
  Json node;
  if (element) {
    ASSIGN_OR_RETURN(node, cdp.Call(world.session, "DOM.resolveNode",
                                    {{"backendNodeId", *element},
                                     {"executionContextId", world.context},
                                     {"objectGroup", kScriptObjects}}));
  }
  const auto run = [&](const std::string& source) {
    return AwaitScript(cdp, world,
                       cdp.Send(world.session, "Runtime.evaluate",
                                {{"expression", source},
                                 {"contextId", world.context},
                                 {"objectGroup", kScriptObjects},
                                 {"replMode", true},
                                 {"userGesture", true}}),
                       let_page_run);
  };
  const std::string expression = absl::StrCat("(", script, "\n)");
  ASSIGN_OR_RETURN(const Json compiled, cdp.Call(world.session, "Runtime.compileScript",
                                                 {{"expression", "async () => " + expression},
                                                  {"sourceURL", ""},
                                                  {"persistScript", false},
                                                  {"executionContextId", world.context}}));
  // As a statement, `{a: 1}` would be a block, and `function () {}` a mistake.
  absl::StatusOr<Json> value = run(compiled["exceptionDetails"].exists() ? script : expression);
  if (absl::EndsWith(value.status().message(), "threw SyntaxError: Illegal return statement"))
    value = run(absl::StrCat("async () => {", script, "\n}"));
  RETURN_IF_ERROR(value.status());
  // This needs no second call, which a script that leaves the page would not wait for.
  if (!(*value)["objectId"].exists() && !(*value)["unserializableValue"].exists())
    return (*value)["value"].exists() ? SerializeJson((*value)["value"].value()) : "null";

  const auto called = cdp.Send(world.session, "Runtime.callFunctionOn",
                               {{"functionDeclaration", std::string(embedded::kResultOfJs)},
                                {"executionContextId", world.context},
                                {"arguments", JsonArray{AsArgument(*value), AsArgument(node["object"])}},
                                {"objectGroup", kScriptObjects},
                                {"userGesture", true},
                                {"awaitPromise", true}});
  ASSIGN_OR_RETURN(const Json json, AwaitScript(cdp, world, called, let_page_run));
  return json["value"].text();
}

}  // namespace retake
