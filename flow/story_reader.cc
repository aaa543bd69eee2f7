#include "flow/story_reader.h"

#include <memory>

#include <absl/strings/str_cat.h>

#include "flow/key_reader.h"
#include "flow/values.h"

namespace retake::yaml {
namespace {

// YAML takes `tag: slow`, with its space, for a map.
absl::StatusOr<std::vector<std::string>> ReadStoryPatterns(const Node* entry) {
  std::vector<std::string> patterns;
  if (entry == nullptr) return patterns;
  if (entry->Items().empty()) return entry->Expected("a pattern such as \"Forms/*\" or tag:stable");
  for (const Node* item : entry->Items()) {
    const Node* tag = item->children.size() == 1 ? item->Find("tag") : nullptr;
    ASSIGN_OR_RETURN(const std::string text, ReadText(tag != nullptr ? *tag : *item));
    patterns.push_back(tag != nullptr ? "tag:" + text : text);
  }
  return patterns;
}

absl::StatusOr<StoryChoice::Override> ReadOverride(Node keys, std::vector<const Node*> files, FieldReader& fields,
                                                   const Flow& common) {
  if (keys.Find("match") == nullptr) return keys.Expected("a map such as {match: \"Charts/*\", mask: .time}");
  ASSIGN_OR_RETURN(std::vector<std::string> patterns, ReadStoryPatterns(keys.Find("match")));
  for (const char* key : {"steps", "stories", "serve", "run", "base_url", "vars", "only", "except", "overrides"}) {
    if (const Node* entry = keys.Find(key))
      return entry->Error(absl::StrCat(key, " cannot differ from story to story"));
  }
  std::erase_if(keys.children, [](const Node& entry) { return entry.Is("match"); });
  files.insert(files.begin(), &keys);
  Flow flow{.path = common.path, .variables = common.variables, .given_variables = common.given_variables};
  fields.mock_places.clear();
  RETURN_IF_ERROR(ReadFlowKeys(files, fields, flow));
  flow.mock_places = fields.mock_places;
  return StoryChoice::Override{std::move(patterns), std::make_shared<const Flow>(std::move(flow))};
}

}  // namespace

absl::Status ReadStoryChoice(const std::vector<const Node*>& files, FieldReader& fields, Flow& flow) {
  const Node& root = *files.front();
  const Node& stories = *root.Find("stories");
  for (const char* key : {"steps", "serve", "base_url"}) {
    if (const Node* entry = root.Find(key)) return entry->Error(absl::StrCat(key, " cannot go with stories; keep one"));
  }
  if (flow.serve.empty() && flow.base_url.empty() && flow.run.empty())
    return stories.Expected("a built Storybook's folder or a running one's URL, or / beside a run command");
  StoryChoice& choice = flow.stories.emplace();
  ASSIGN_OR_RETURN(choice.only, ReadStoryPatterns(root.Find("only")));
  ASSIGN_OR_RETURN(choice.except, ReadStoryPatterns(root.Find("except")));
  const Node* overrides = root.Find("overrides");
  if (overrides == nullptr) return absl::OkStatus();
  for (const Node* keys : overrides->Items()) {
    ASSIGN_OR_RETURN(choice.overrides.emplace_back(), ReadOverride(*keys, files, fields, flow));
  }
  return absl::OkStatus();
}

}  // namespace retake::yaml
