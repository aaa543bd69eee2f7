#include "flow/reader.h"

#include <functional>

#include <absl/strings/str_cat.h>

#include "base/files.h"
#include "flow/key_reader.h"
#include "flow/resolve.h"
#include "flow/step_reader.h"
#include "harness/actions/validate.h"
#include "harness/network/network_options.h"

namespace retake {
namespace {

namespace fs = std::filesystem;
using yaml::Node;

constexpr size_t kMaxSteps = 100'000;

class FlowReader {
 public:
  explicit FlowReader(const fs::path& path) : flow_{.path = path} {
    fields_.viewport.set_width(kDefaultViewportWidth);
    fields_.viewport.set_height(kDefaultViewportHeight);
  }

  // `defaults` come nearest first.
  absl::StatusOr<Flow> Read(const Node& root, const std::vector<Node>& defaults) {
    if (!root.is_map()) return root.Error("a flow is a map with a list of steps under \"steps:\"");
    RETURN_IF_ERROR(yaml::ReadFlowKeys(root, defaults, fields_, flow_));
    const Node* steps = root.Find("steps");
    if (steps == nullptr) return root.Error("a flow needs a list of steps under \"steps:\"");
    if (!steps->is_list()) return steps->Expected("a list, in which each step begins with \"- \"");
    if (flow_.settings.has_viewport()) fields_.viewport = flow_.settings.viewport();
    if (!flow_.viewports.empty()) fields_.viewport = flow_.viewports.front();
    first_viewport_ = fields_.viewport;
    RETURN_IF_ERROR(ReadSteps(*steps));
    if (flow_.steps.empty()) return steps->Error("there are no steps; a flow begins with launch");

    RETURN_IF_ERROR(YieldToLaunches(root, "viewports", flow_.viewports, &v1::Settings::has_viewport));
    RETURN_IF_ERROR(YieldToLaunches(root, "color_schemes", flow_.color_schemes, &v1::Settings::color_scheme));
    RETURN_IF_ERROR(Validate(first_viewport_));
    for (const v1::Size& viewport : flow_.viewports) RETURN_IF_ERROR(Validate(viewport));
    return std::move(flow_);
  }

 private:
  absl::Status ReadSteps(const Node& list) {
    for (const Node& item : list.children) {
      if (item.is_list()) {  // An alias of shared steps.
        RETURN_IF_ERROR(ReadSteps(item));
        continue;
      }
      if (flow_.steps.size() == kMaxSteps) return item.Error(absl::StrCat("more than ", kMaxSteps, " steps"));
      ASSIGN_OR_RETURN(FlowStep step, yaml::ReadStep(item, fields_));
      const bool default_size = step.action.has_launch() && !step.action.launch().settings().has_viewport();
      fields_.viewport = default_size ? first_viewport_ : ViewportAfter(step.action, fields_.viewport);
      flow_.steps.push_back(std::move(step));
    }
    return absl::OkStatus();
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

absl::StatusOr<Flow> ReadFlow(const fs::path& path) {
  ASSIGN_OR_RETURN(const Node root, ReadYamlFile(path));
  ASSIGN_OR_RETURN(const std::vector<Node> defaults, ReadDefaults(path));
  return FlowReader(path).Read(root, defaults);
}

absl::StatusOr<Flow> ParseFlow(absl::string_view text, const fs::path& path) {
  ASSIGN_OR_RETURN(const Node root, yaml::Parse(text, path));
  return FlowReader(path).Read(root, {});
}

}  // namespace retake
