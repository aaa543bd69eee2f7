#include "flow/reader.h"

#include <algorithm>
#include <functional>

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include "base/files.h"
#include "base/text.h"
#include "flow/includes.h"
#include "flow/key_reader.h"
#include "flow/resolve.h"
#include "flow/step_reader.h"
#include "flow/story_reader.h"
#include "flow/variables.h"
#include "harness/actions/validate.h"
#include "harness/network/network_options.h"

namespace retake {
namespace {

namespace fs = std::filesystem;
using yaml::Node;

class FlowReader {
 public:
  FlowReader(const fs::path& path, const GivenVariables& given) : flow_{.path = path, .given_variables = given} {
    fields_.viewport = ViewportOf({});
  }

  // `defaults` come nearest first.
  absl::StatusOr<Flow> Read(Node root, std::vector<Node> defaults) {
    if (!root.is_map()) return root.Error("a flow is a map with a list of steps under \"steps:\"");
    if (const Node* params = root.Find("params"))
      return params->Error("a file with params is not a flow, but steps for flows to include");
    std::vector<Node*> files = {&root};
    for (Node& file : defaults) {
      RETURN_IF_ERROR(CheckDefaults(file));
      files.push_back(&file);
    }
    RETURN_IF_ERROR(SubstituteVariables(files));
    const std::vector<const Node*> layers(files.begin(), files.end());
    RETURN_IF_ERROR(yaml::ReadFlowKeys(layers, fields_, flow_));
    if (root.Find("stories") != nullptr) {
      flow_.mock_places = fields_.mock_places;
      RETURN_IF_ERROR(yaml::ReadStoryChoice(layers, fields_, flow_));
    } else {
      RETURN_IF_ERROR(ReadSteps(root));
      flow_.mock_places = fields_.mock_places;
    }
    return std::move(flow_);
  }

 private:
  static absl::Status CheckDefaults(const Node& file) {
    if (!file.is_map() && !file.is_null()) return file.Expected("a map of defaults");
    for (const char* key : {"steps", "stories"}) {
      if (const Node* entry = file.Find(key))
        return entry->Error(absl::StrCat(key, " belong in a flow, not in its defaults"));
    }
    return RefuseStoryChoice(file);
  }

  static absl::Status RefuseStoryChoice(const Node& file) {
    for (const char* key : yaml::kStoryChoiceKeys) {
      if (const Node* entry = file.Find(key))
        return entry->Error(absl::StrCat(key, " belongs in a file with \"stories:\""));
    }
    return absl::OkStatus();
  }

  // Where no file has variables, "${{" is text like any other.
  absl::Status SubstituteVariables(const std::vector<Node*>& files) {
    for (size_t left = files.size(); left > 0; --left) {
      if (const Node* vars = files[left - 1]->Find("vars")) RETURN_IF_ERROR(variables_.Define(*vars));
    }
    variables_.Give(flow_.given_variables);
    flow_.variables = variables_.names();
    if (flow_.variables.empty()) return absl::OkStatus();
    size_t room = yaml::kMaxWeight;
    for (Node* file : files) {
      for (Node& entry : file->children) {
        if (!entry.Is("vars") && !entry.key.starts_with("x-")) RETURN_IF_ERROR(variables_.Substitute(entry, room));
      }
    }
    return absl::OkStatus();
  }

  absl::Status ReadSteps(const Node& root) {
    RETURN_IF_ERROR(RefuseStoryChoice(root));
    const Node* steps = root.Find("steps");
    if (steps == nullptr) return root.Error("a flow needs a list of steps under \"steps:\"");
    if (!steps->is_list()) return steps->Expected("a list, in which each step begins with \"- \"");
    first_viewport_ = fields_.viewport = Viewports().front();
    RETURN_IF_ERROR(yaml::StepExpander(variables_, std::bind_front(&FlowReader::ReadStep, this), flow_).Expand(*steps));
    if (flow_.steps.empty()) return steps->Error("there are no steps; a flow begins with launch");

    RETURN_IF_ERROR(YieldToLaunches(root, "viewports", flow_.viewports, HasSize));
    RETURN_IF_ERROR(YieldToLaunches(root, "devices", flow_.devices, HasSize));
    RETURN_IF_ERROR(YieldToLaunches(root, "color_schemes", flow_.color_schemes, &v1::Settings::color_scheme));
    for (const v1::Size& viewport : Viewports()) RETURN_IF_ERROR(Validate(viewport));
    return absl::OkStatus();
  }

  absl::StatusOr<FlowStep> ReadStep(const Node& node) {
    ASSIGN_OR_RETURN(FlowStep step, yaml::ReadStep(node, fields_));
    const bool default_size = step.action.has_launch() && !HasSize(step.action.launch().settings());
    fields_.viewport = default_size ? first_viewport_ : ViewportAfter(step.action, fields_.viewport);
    return step;
  }

  static bool HasSize(const v1::Settings& settings) { return settings.has_viewport() || !settings.device().empty(); }

  // Each size that a launch may begin with, unless it has its own.
  std::vector<v1::Size> Viewports() const {
    std::vector<v1::Size> sizes = flow_.viewports;
    for (const std::string& device : flow_.devices) {
      v1::Settings settings;
      settings.set_device(device);
      sizes.push_back(ViewportOf(settings));
    }
    if (sizes.empty()) sizes.push_back(ViewportOf(flow_.settings));
    return sizes;
  }

  // Where every launch has a setting of its own, the variants of that setting would all look alike.
  template <typename Variant, typename Setting>
  absl::Status YieldToLaunches(const Node& root, absl::string_view key, std::vector<Variant>& variants,
                               Setting setting) {
    const auto follows_flow = [&](const FlowStep& step) {
      return step.action.has_launch() && !std::invoke(setting, step.action.launch().settings());
    };
    if (variants.empty() || std::ranges::any_of(flow_.steps, follows_flow)) return absl::OkStatus();
    variants.clear();
    const Node* own = root.Find(key);
    if (own == nullptr || !flow_.steps.front().action.has_launch()) return absl::OkStatus();
    return own->Error(absl::StrCat(key, " would have no effect, since the launch on line ", flow_.steps.front().line,
                                   " sets its own; remove one of them"));
  }

  absl::Status Validate(const v1::Size& launch_viewport) const {
    Flow sized{.settings = flow_.settings};
    *sized.settings.mutable_viewport() = launch_viewport;
    v1::Size viewport = launch_viewport;
    bool open = false;
    for (size_t i = 0; i < flow_.steps.size(); ++i) {
      const v1::Action action = ResolveAction(sized, flow_.steps[i], kServedOrigin, "secret");
      absl::Status valid = ValidateAction(action, viewport);
      if (!open && !action.has_launch() && (i == 0 || !action.has_close())) {
        valid = absl::InvalidArgumentError(i == 0 ? "a flow begins with launch" : "only launch can follow close");
      }
      RETURN_IF_ERROR(WithContext(valid, PlaceOf(flow_, i)));
      open = !action.has_close();
      viewport = ViewportAfter(action, viewport);
    }
    return absl::OkStatus();
  }

  Flow flow_;
  yaml::FieldReader fields_;
  yaml::Variables variables_;
  v1::Size first_viewport_;
};

absl::StatusOr<Node> ReadYamlFile(const fs::path& path) {
  ASSIGN_OR_RETURN(const std::string text, ReadFile(path, kMaxFlowSize));
  return yaml::Parse(text, path);
}

// Each retake.yaml from the flow's folder up to the root of its repository, or else of the file system.
absl::StatusOr<std::vector<Node>> ReadDefaults(const fs::path& flow) {
  std::vector<Node> files;
  std::error_code ignored;
  for (fs::path folder = flow.parent_path();; folder = (folder / "..").lexically_normal()) {
    for (const char* name : {"retake.yaml", "retake.yml"}) {
      if (!fs::is_regular_file(folder / name, ignored) || fs::equivalent(folder / name, flow, ignored)) continue;
      ASSIGN_OR_RETURN(files.emplace_back(), ReadYamlFile(folder / name));
    }
    const bool top = fs::absolute(folder / ".", ignored).lexically_normal().relative_path().empty();
    if (top || fs::exists(folder / ".git", ignored)) return files;
  }
}

}  // namespace

absl::StatusOr<Flow> ReadFlow(const fs::path& path, const GivenVariables& variables) {
  ASSIGN_OR_RETURN(Node root, ReadYamlFile(path));
  ASSIGN_OR_RETURN(std::vector<Node> defaults, ReadDefaults(path));
  return FlowReader(path, variables).Read(std::move(root), std::move(defaults));
}

absl::StatusOr<Flow> ParseFlow(absl::string_view text, const fs::path& path) {
  ASSIGN_OR_RETURN(Node root, yaml::Parse(text, path));
  return FlowReader(path, {}).Read(std::move(root), {});
}

absl::StatusOr<GivenVariables> ParseVariables(const std::vector<std::string>& assignments) {
  GivenVariables variables;
  for (const std::string& assignment : assignments) {
    const size_t sign = assignment.find('=');
    if (sign == 0 || sign == std::string::npos) return absl::InvalidArgumentError("--var takes NAME=VALUE");
    if (ValidUtf8(assignment) != assignment) return absl::InvalidArgumentError("--var takes UTF-8 text");
    variables[assignment.substr(0, sign)] = assignment.substr(sign + 1);
  }
  return variables;
}

absl::Status RefuseUnknownVariables(const GivenVariables& given, const std::set<std::string>& known) {
  for (const auto& [name, value] : given) {
    if (known.contains(name)) continue;
    return absl::InvalidArgumentError(
        absl::StrCat("--var ", name, ": no flow has this variable; give it a default under \"vars:\"",
                     known.empty() ? "" : ", or use one of ", absl::StrJoin(known, ", ")));
  }
  return absl::OkStatus();
}

}  // namespace retake
