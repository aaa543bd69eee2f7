#include "harness/page/roles.h"

#include <algorithm>

namespace retake {
namespace {

// A CDP AXNode as the Facts of js/isolated/roles.js.
boost::json::value FactsOf(const Json& node) {
  if (!node.exists() || node["ignored"].boolean()) return nullptr;
  JsonObject states;
  for (const Json& property : node["properties"].items()) {
    const Json value = property["value"]["value"];
    if (value.exists() && property["name"].view() != "url") states[property["name"].text()] = value.value();
  }
  const bool is_named_by_content = std::ranges::any_of(node["name"]["sources"].items(), [](const Json& source) {
    return source["type"].view() == "contents" && source["value"].exists() && !source["superseded"].boolean();
  });
  return JsonObject{{"role", node["role"]["value"].text()},
                    {"name", node["name"]["value"].text()},
                    {"isNamedByContent", is_named_by_content},
                    {"states", std::move(states)}};
}

}  // namespace

absl::StatusOr<std::vector<int64_t>> BackendNodesOf(cdp::Connection& cdp, const World& world,
                                                    const std::string& expression) {
  if (world.session.empty()) return absl::AbortedError("the frame has no document");
  constexpr char kGroup[] = "retake-nodes";
  const auto asked = cdp.Send(world.session, "Runtime.evaluate",
                              {{"expression", expression},
                               {"contextId", world.context},
                               {"silent", true},
                               {"objectGroup", kGroup},
                               {"serializationOptions", JsonObject{{"serialization", "deep"}, {"maxDepth", 1}}}});
  cdp.Post(world.session, "Runtime.releaseObjectGroup", {{"objectGroup", kGroup}});
  ASSIGN_OR_RETURN(const Json answer, cdp.Await(asked));
  if (answer["exceptionDetails"].exists())
    return absl::FailedPreconditionError(answer["exceptionDetails"]["exception"]["description"].view());
  std::vector<int64_t> nodes;
  for (const Json& element : answer["result"]["deepSerializedValue"]["value"].items())
    nodes.push_back(element["value"]["backendNodeId"].integer());
  return nodes;
}

absl::Status LearnRoles(cdp::Connection& cdp, Runtime& runtime, const World& world, const std::string& question) {
  ASSIGN_OR_RETURN(const std::vector<int64_t> nodes, BackendNodesOf(cdp, world, question));
  if (nodes.empty()) return absl::OkStatus();
  // Accessibility.queryAXTree would wait for a frame, which on the virtual clock does not come.
  std::vector<cdp::Connection::Pending> asked;
  asked.reserve(nodes.size());
  for (const int64_t node : nodes) {
    asked.push_back(cdp.Send(world.session, "Accessibility.getPartialAXTree",
                             {{"backendNodeId", node}, {"fetchRelatives", false}}));
  }
  JsonArray answers;
  for (const cdp::Connection::Pending& pending : asked) {
    const std::vector<Json> found = cdp.Await(pending).value_or(Json())["nodes"].items();
    answers.push_back(FactsOf(found.empty() ? Json() : found.front()));
  }
  RETURN_IF_ERROR(cdp.failure());
  runtime.Start(world, CallExpression("dom.learnRoles", JsonArray(1, std::move(answers))));
  return absl::OkStatus();
}

}  // namespace retake
