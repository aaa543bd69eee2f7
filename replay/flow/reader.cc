#include "replay/flow/reader.h"

#include <absl/container/flat_hash_set.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>

#include "base/files.h"
#include "harness/network/network_options.h"
#include "harness/session/validate.h"
#include "replay/flow/resolve.h"
#include "replay/flow/step_reader.h"
#include "replay/flow/values.h"

namespace retake {
namespace {

namespace fs = std::filesystem;
using yaml::Node;

constexpr size_t kMaxSteps = 100'000;

std::vector<std::string> FlowKeys() {
  std::vector<std::string> keys = {"steps", "serve",     "run",       "base_url",      "fonts",      "login",
                                   "tape",  "responses", "viewports", "color_schemes", "ignore_logs"};
  keys.insert(keys.end(), std::begin(yaml::kPictureKeys), std::end(yaml::kPictureKeys));
  std::ranges::copy(yaml::KeysOf(*v1::Settings::descriptor()), std::back_inserter(keys));
  return keys;
}

// Keys that say the same thing have one topic. The nearest file that speaks of a topic decides it.
std::string TopicOf(const Node& entry) {
  if (entry.Is("serve") || entry.Is("run") || entry.Is("base_url")) return "site";
  if (entry.Is("viewports")) return "viewport";
  if (entry.Is("color_schemes")) return "color_scheme";
  const yaml::Field* setting = yaml::FindField(*v1::Settings::descriptor(), entry);
  return setting != nullptr ? setting->name() : yaml::Fold(entry.key);
}

absl::StatusOr<fs::path> ReadExistingPath(const Node& entry, fs::file_type type) {
  ASSIGN_OR_RETURN(fs::path path, yaml::ReadPath(entry));
  std::error_code ignored;
  if (fs::status(path, ignored).type() == type) return path;
  const char* noun = type == fs::file_type::directory ? "folder" : "file";
  return entry.Error(absl::StrCat(entry.key, ": there is no ", noun, " ", path.string()));
}

class FlowReader {
 public:
  explicit FlowReader(const fs::path& path) : flow_{.path = path} {
    fields_.viewport.set_width(kDefaultViewportWidth);
    fields_.viewport.set_height(kDefaultViewportHeight);
  }

  // `defaults` come nearest first.
  absl::StatusOr<Flow> Read(const Node& root, const std::vector<Node>& defaults) {
    if (!root.is_map()) return root.Error("a flow is a map with a list of steps under \"steps:\"");
    RETURN_IF_ERROR(ReadKeys(root));
    for (const Node& file : defaults) {
      if (!file.is_map() && !file.is_null()) return file.Expected("a map of defaults");
      if (const Node* steps = file.Find("steps")) return steps->Error("steps belong in a flow, not in its defaults");
      RETURN_IF_ERROR(ReadKeys(file));
    }
    const Node* steps = root.Find("steps");
    if (steps == nullptr) return root.Error("a flow needs a list of steps under \"steps:\"");
    if (!steps->is_list()) return steps->Expected("a list, in which each step begins with \"- \"");
    if (flow_.settings.has_viewport()) fields_.viewport = flow_.settings.viewport();
    if (!flow_.viewports.empty()) fields_.viewport = flow_.viewports.front();
    first_viewport_ = fields_.viewport;
    RETURN_IF_ERROR(ReadSteps(*steps));
    if (flow_.steps.empty()) return steps->Error("there are no steps; a flow begins with launch");

    RETURN_IF_ERROR(Validate(first_viewport_));
    for (const v1::Size& viewport : flow_.viewports) RETURN_IF_ERROR(Validate(viewport));
    return std::move(flow_);
  }

 private:
  absl::Status ReadKeys(const Node& file) {
    absl::flat_hash_set<std::string> topics;
    for (const Node& entry : file.children) {
      // As in Compose files, these hold anchors or other tools' data.
      if (absl::StartsWith(entry.key, "x-")) continue;
      const std::string topic = TopicOf(entry);
      if (!topics.insert(topic).second && topic != "site") return entry.Error(absl::StrCat(topic, " is given twice"));
      // Masks and excuses add up, unless a nearer file empties them.
      const bool adds_up = (entry.Is("mask") || entry.Is("ignore_logs")) && !entry.Items().empty();
      if (!decided_.contains(topic)) RETURN_IF_ERROR(ReadKey(entry));
      if (adds_up) topics.erase(topic);
    }
    decided_.merge(topics);
    return absl::OkStatus();
  }

  absl::Status ReadKey(const Node& entry) {
    const yaml::Field* setting = yaml::FindField(*v1::Settings::descriptor(), entry);
    const std::vector<std::string> keys = FlowKeys();
    if (setting == nullptr && std::ranges::none_of(keys, [&](const std::string& key) { return entry.Is(key); })) {
      return entry.Unknown("key", entry.key, keys);
    }
    if (entry.Is("steps") || (entry.is_null() && !entry.text.empty()))
      return absl::OkStatus();  // null drops a default.
    if (setting != nullptr) return ReadSetting(entry, *setting);
    if (TopicOf(entry) == "site") return ReadSite(entry);
    if (entry.Is("fonts")) {
      ASSIGN_OR_RETURN(flow_.fonts, ReadExistingPath(entry, fs::file_type::directory));
    } else if (entry.Is("login")) {
      ASSIGN_OR_RETURN(flow_.login, ReadExistingPath(entry, fs::file_type::regular));
      std::error_code ignored;
      if (fs::equivalent(flow_.login, flow_.path, ignored)) flow_.login.clear();  // It is under the same defaults.
    } else if (entry.Is("responses")) {
      ASSIGN_OR_RETURN(flow_.responses, ReadExistingPath(entry, fs::file_type::regular));
    } else if (entry.Is("tape")) {
      ASSIGN_OR_RETURN(flow_.taped_urls, yaml::ReadTexts(entry));
    } else if (entry.Is("ignore_logs")) {
      ASSIGN_OR_RETURN(const std::vector<std::string> patterns, yaml::ReadTexts(entry));
      flow_.ignored_logs.insert(flow_.ignored_logs.end(), patterns.begin(), patterns.end());
    } else if (entry.Is("viewports")) {
      for (const Node* item : entry.Items()) {
        ASSIGN_OR_RETURN(flow_.viewports.emplace_back(), yaml::ReadSize(*item));
        RETURN_IF_ERROR(ValidateSetting(*item, flow_.viewports.back()));
      }
    } else if (entry.Is("color_schemes")) {
      for (const Node* item : entry.Items()) {
        ASSIGN_OR_RETURN(const int scheme, yaml::ReadEnum(*item, *v1::ColorScheme_descriptor()));
        flow_.color_schemes.push_back(static_cast<v1::ColorScheme>(scheme));
      }
    } else {
      return yaml::ReadPictureRule(entry, flow_.pictures).status();
    }
    return absl::OkStatus();
  }

  absl::Status ReadSetting(const Node& entry, const yaml::Field& field) {
    if (field.name() == "start_time" && yaml::Fold(entry.text) == "now") {
      flow_.time_is_now = true;
    } else if (field.name() == "seed" && yaml::Fold(entry.text) == "fresh") {
      flow_.seed_is_fresh = true;
    } else {
      RETURN_IF_ERROR(fields_.Read(entry, field, flow_.settings));
    }
    return ValidateSetting(entry, flow_.settings.viewport());
  }

  // Blames the entry that has just been read, rather than the launch that would use it.
  absl::Status ValidateSetting(const Node& entry, const v1::Size& viewport) const {
    v1::Action action;
    action.mutable_launch()->set_url(kServedOrigin);
    v1::Settings& settings = *action.mutable_launch()->mutable_settings() = flow_.settings;
    if (viewport.width() > 0) *settings.mutable_viewport() = viewport;
    const absl::Status valid = ValidateAction(action, fields_.viewport);
    return valid.ok() ? valid : entry.Error(valid.message());
  }

  absl::Status ReadSite(const Node& entry) {
    if (entry.Is("serve")) {
      ASSIGN_OR_RETURN(flow_.serve, ReadExistingPath(entry, fs::file_type::directory));
    } else if (entry.Is("base_url")) {
      ASSIGN_OR_RETURN(flow_.base_url, yaml::ReadText(entry));
    } else {
      flow_.run_folder = (entry.file->parent_path() / ".").lexically_normal();
      if (!entry.is_map()) {
        ASSIGN_OR_RETURN(flow_.run, yaml::ReadText(entry));
      }
      for (const Node& part : entry.children) {
        if (part.Is("folder")) {
          ASSIGN_OR_RETURN(flow_.run_folder, ReadExistingPath(part, fs::file_type::directory));
        } else if (part.Is("command")) {
          ASSIGN_OR_RETURN(flow_.run, yaml::ReadText(part));
        } else {
          return part.Unknown("key", part.key, {"command", "folder"});
        }
      }
      if (flow_.run.empty()) return entry.Expected("a command");
    }
    if (flow_.serve.empty() || (flow_.run.empty() && flow_.base_url.empty())) return absl::OkStatus();
    return entry.Error("serve cannot go with run or base_url; keep one");
  }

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
  absl::flat_hash_set<std::string> decided_;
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
