#include "flow/includes.h"

#include <algorithm>
#include <span>
#include <utility>

#include <absl/strings/str_cat.h>

#include "base/files.h"
#include "flow/keys.h"
#include "flow/picture_rules.h"
#include "flow/reader.h"
#include "flow/values.h"

namespace retake::yaml {
namespace {

constexpr size_t kMaxSteps = 100'000;
constexpr size_t kMaxIncludeDepth = 32;

// `include: {file: a.yaml, with: ...}` is the same as the keys side by side.
Node Flattened(Node step) {
  const auto head = std::ranges::find_if(step.children, [](const Node& entry) { return entry.Is("include"); });
  if (!head->is_map()) return step;
  std::vector<Node> inner = std::move(head->children);
  step.children.erase(head);
  for (Node& entry : inner) {
    if (entry.Is("file")) entry.key = "include";
    step.children.push_back(std::move(entry));
  }
  return step;
}

absl::Status RefuseUnknownKeys(const Node& include) {
  std::vector<std::string> keys;
  AddNames(kIncludeKeys, keys);
  for (const Node& entry : include.children) {
    if (std::ranges::none_of(keys, [&](const std::string& key) { return entry.Is(key); }))
      return entry.Unknown("key", entry.key, keys);
  }
  return include.Find("include") != nullptr ? absl::OkStatus() : include.Error("include needs a file");
}

// A map of names and defaults, which may have been written as a list of names.
Node ParametersOf(const Node& written) {
  if (written.is_map()) return written;
  Node map{.kind = Node::Kind::kMap, .file = written.file, .line = written.line};
  for (const Node* name : written.Items())
    map.children.push_back({.key = name->text, .file = name->file, .line = name->line});
  return map;
}

// Gives included steps what their include says of them all.
absl::Status AdoptSteps(const Node& include, const std::filesystem::path& file, std::span<FlowStep> steps) {
  std::string prefix;
  PictureRules rules;
  if (const Node* name = include.Find("name")) {
    ASSIGN_OR_RETURN(prefix, ReadText(*name));
  }
  if (const Node* compare = include.Find("compare")) RETURN_IF_ERROR(ReadPictureRule(*compare, rules).status());
  for (FlowStep& step : steps) {
    step.included_from =
        absl::StrCat(file.string(), ":", step.line, step.included_from.empty() ? "" : ": ", step.included_from);
    step.line = include.line;
    if (!prefix.empty() && !step.name.empty()) step.name = absl::StrCat(prefix, " ", step.name);
    if (step.pictures.compare) continue;
    step.pictures.compare = rules.compare;
    step.pictures.outline = rules.outline;
  }
  return absl::OkStatus();
}

}  // namespace

StepExpander::StepExpander(const Variables& variables, StepReader read, Flow& flow)
    : variables_(variables), read_(std::move(read)), flow_(flow), open_{flow.path} {}

absl::Status StepExpander::Expand(const Node& list) {
  for (const Node& item : list.children) {
    if (item.is_list()) {  // An alias of shared steps.
      RETURN_IF_ERROR(Expand(item));
    } else if (item.Find("include") != nullptr) {
      RETURN_IF_ERROR(Include(Flattened(item)));
    } else if (flow_.steps.size() == kMaxSteps) {
      return item.Error(absl::StrCat("more than ", kMaxSteps, " steps"));
    } else {
      ASSIGN_OR_RETURN(flow_.steps.emplace_back(), read_(item));
    }
  }
  return absl::OkStatus();
}

absl::Status StepExpander::Include(const Node& step) {
  RETURN_IF_ERROR(RefuseUnknownKeys(step));
  ASSIGN_OR_RETURN(const std::filesystem::path path,
                   ReadExistingPath(*step.Find("include"), std::filesystem::file_type::regular));
  std::error_code ignored;
  if (std::ranges::any_of(open_, [&](const auto& open) { return std::filesystem::equivalent(open, path, ignored); }))
    return step.Error(absl::StrCat("the includes form a cycle, which leads back to ", path.string()));
  if (open_.size() > kMaxIncludeDepth)
    return step.Error(absl::StrCat("includes are nested more than ", kMaxIncludeDepth, " deep"));
  flow_.included_files.insert(path);

  const absl::StatusOr<const Node*> file = Load(path);
  RETURN_IF_ERROR(WithContext(file.status(), step.Place()));
  ASSIGN_OR_RETURN(const Node steps, StepsOf(**file, step));
  const size_t first = flow_.steps.size();
  open_.push_back(path);
  RETURN_IF_ERROR(WithContext(Expand(steps), step.Place()));
  open_.pop_back();
  return AdoptSteps(step, path, std::span(flow_.steps).subspan(first));
}

absl::StatusOr<const Node*> StepExpander::Load(const std::filesystem::path& path) {
  if (const auto known = files_.find(path); known != files_.end()) return &known->second;
  ASSIGN_OR_RETURN(const std::string text, ReadFile(path, kMaxFlowSize));
  ASSIGN_OR_RETURN(Node file, Parse(text, path));
  RETURN_IF_ERROR(TakeRoom(Weight(file), file, room_));
  const Node* steps = file.is_list() ? &file : file.Find("steps");
  if (steps == nullptr || !steps->is_list() || steps->children.empty())
    return file.Error("an included file is a list of steps, or a map with \"params\" and \"steps\"");
  for (const Node& entry : file.children) {
    if (file.is_list() || entry.Is("steps") || entry.Is("params") || entry.key.starts_with("x-")) continue;
    return entry.Error(
        absl::StrCat(entry.key, " would have no effect in an included file, which has only params and steps"));
  }
  return &files_.emplace(path, std::move(file)).first->second;
}

absl::StatusOr<Node> StepExpander::StepsOf(const Node& file, const Node& step) {
  ASSIGN_OR_RETURN(const Variables variables, VariablesFor(file, step));
  const Node& written = file.is_list() ? file : *file.Find("steps");
  RETURN_IF_ERROR(TakeRoom(Weight(written), step, room_));
  Node steps = written;
  RETURN_IF_ERROR(WithContext(variables.Substitute(steps, room_), step.Place()));
  return steps;
}

absl::StatusOr<Variables> StepExpander::VariablesFor(const Node& file, const Node& step) const {
  Variables variables = variables_;
  const Node* with = step.Find("with");
  const Node given = with == nullptr ? Node() : *with;
  if (!given.is_map() && !given.is_null()) return given.Expected("a map of names and values");
  if (const Node* written = file.Find("params")) {
    Node params = ParametersOf(*written);
    std::vector<std::string> names(params.children.size());
    std::ranges::transform(params.children, names.begin(), &Node::key);
    for (const Node& entry : given.children) {
      if (std::ranges::count(names, entry.key) > 0) continue;
      return entry.Unknown(absl::StrCat("parameter of ", params.Place(), ":"), entry.key, names);
    }
    std::erase_if(params.children,
                  [&](const Node& param) { return std::ranges::count(given.children, param.key, &Node::key) > 0; });
    if (const auto lacking = std::ranges::find_if(params.children, &Node::is_null); lacking != params.children.end()) {
      return step.Error(absl::StrCat(lacking->Place(), ": the parameter ", lacking->key,
                                     " has no value; give it one under \"with\""));
    }
    RETURN_IF_ERROR(WithContext(variables.Define(params), step.Place()));
  }
  RETURN_IF_ERROR(variables.Define(given));
  return variables;
}

}  // namespace retake::yaml
