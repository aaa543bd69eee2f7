#include "flow/key_reader.h"

#include <absl/container/flat_hash_set.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>

#include "flow/picture_rules.h"
#include "flow/secret_variables.h"
#include "flow/values.h"
#include "harness/actions/validate.h"
#include "harness/network/network_options.h"

namespace retake::yaml {
namespace {

std::vector<std::string> FlowKeys() {
  std::vector<std::string> keys = {"steps", "serve",     "run",       "base_url",      "fonts",       "login",
                                   "tape",  "responses", "viewports", "color_schemes", "ignore_logs", "ignore_writes"};
  keys.insert(keys.end(), std::begin(kPictureKeys), std::end(kPictureKeys));
  std::ranges::copy(KeysOf(*v1::Settings::descriptor()), std::back_inserter(keys));
  return keys;
}

// Keys that say the same thing have one topic. The nearest file that speaks of a topic decides it.
std::string TopicOf(const Node& entry) {
  if (entry.Is("serve") || entry.Is("run") || entry.Is("base_url")) return "site";
  if (entry.Is("viewports")) return "viewport";
  if (entry.Is("color_schemes")) return "color_scheme";
  const Field* setting = FindField(*v1::Settings::descriptor(), entry);
  return setting != nullptr ? setting->name() : Fold(entry.key);
}

absl::StatusOr<std::filesystem::path> ReadExistingPath(const Node& entry, std::filesystem::file_type type) {
  ASSIGN_OR_RETURN(std::filesystem::path path, ReadPath(entry));
  std::error_code ignored;
  if (std::filesystem::status(path, ignored).type() == type) return path;
  const char* noun = type == std::filesystem::file_type::directory ? "folder" : "file";
  return entry.Error(absl::StrCat(entry.key, ": there is no ", noun, " ", path.string()));
}

class KeyReader {
 public:
  KeyReader(FieldReader& fields, Flow& flow) : fields_(fields), flow_(flow) {}

  absl::Status ReadKeys(const Node& file) {
    absl::flat_hash_set<std::string> topics;
    for (const Node& entry : file.children) {
      // As in Compose files, these hold anchors or other tools' data.
      if (absl::StartsWith(entry.key, "x-")) continue;
      const std::string topic = TopicOf(entry);
      if (!topics.insert(topic).second && topic != "site") return entry.Error(absl::StrCat(topic, " is given twice"));
      // Masks and excuses add up, unless a nearer file empties them.
      const bool adds_up =
          (entry.Is("mask") || entry.Is("ignore_logs") || entry.Is("ignore_writes")) && !entry.Items().empty();
      if (!decided_.contains(topic)) RETURN_IF_ERROR(ReadKey(entry));
      if (adds_up) topics.erase(topic);
    }
    decided_.merge(topics);
    if (flow_.pictures.exact == true) decided_.insert({Fold("color_limit"), Fold("area_limit")});
    return absl::OkStatus();
  }

 private:
  absl::Status ReadKey(const Node& entry) {
    const Field* setting = FindField(*v1::Settings::descriptor(), entry);
    const std::vector<std::string> keys = FlowKeys();
    if (setting == nullptr && std::ranges::none_of(keys, [&](const std::string& key) { return entry.Is(key); })) {
      return entry.Unknown("key", entry.key, keys);
    }
    if (entry.Is("steps") || (entry.is_null() && !entry.text.empty()))
      return absl::OkStatus();  // null drops a default.
    if (setting != nullptr) return ReadSetting(entry, *setting);
    if (TopicOf(entry) == "site") return ReadSite(entry);
    if (entry.Is("fonts")) {
      ASSIGN_OR_RETURN(flow_.fonts, ReadExistingPath(entry, std::filesystem::file_type::directory));
    } else if (entry.Is("login")) {
      ASSIGN_OR_RETURN(flow_.login, ReadExistingPath(entry, std::filesystem::file_type::regular));
      std::error_code ignored;
      if (std::filesystem::equivalent(flow_.login, flow_.path, ignored))
        flow_.login.clear();  // It is under the same defaults.
    } else if (entry.Is("responses")) {
      ASSIGN_OR_RETURN(flow_.responses, ReadExistingPath(entry, std::filesystem::file_type::regular));
    } else if (entry.Is("tape")) {
      ASSIGN_OR_RETURN(flow_.taped_urls, ReadTexts(entry));
    } else if (entry.Is("ignore_logs") || entry.Is("ignore_writes")) {
      ASSIGN_OR_RETURN(const std::vector<std::string> patterns, ReadTexts(entry));
      std::ranges::copy(patterns,
                        std::back_inserter(entry.Is("ignore_logs") ? flow_.ignored_logs : flow_.ignored_writes));
    } else if (entry.Is("viewports")) {
      for (const Node* item : entry.Items()) {
        ASSIGN_OR_RETURN(flow_.viewports.emplace_back(), ReadSize(*item));
        RETURN_IF_ERROR(ValidateSetting(*item, flow_.viewports.back()));
      }
    } else if (entry.Is("color_schemes")) {
      for (const Node* item : entry.Items()) {
        ASSIGN_OR_RETURN(const int scheme, ReadEnum(*item, *v1::ColorScheme_descriptor()));
        flow_.color_schemes.push_back(static_cast<v1::ColorScheme>(scheme));
      }
    } else {
      return ReadPictureRule(entry, flow_.pictures).status();
    }
    return absl::OkStatus();
  }

  absl::Status ReadSetting(const Node& entry, const Field& field) {
    if (field.name() == "start_time" && Fold(entry.text) == "now") {
      flow_.time_is_now = true;
    } else if (field.name() == "seed" && Fold(entry.text) == "fresh") {
      flow_.seed_is_fresh = true;
    } else if (field.name() == "credentials") {
      RETURN_IF_ERROR(ReadCredentials(entry, flow_.settings, flow_.password_variable));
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
      ASSIGN_OR_RETURN(flow_.serve, ReadExistingPath(entry, std::filesystem::file_type::directory));
    } else if (entry.Is("base_url")) {
      ASSIGN_OR_RETURN(flow_.base_url, ReadText(entry));
    } else {
      flow_.run_folder = (entry.file->parent_path() / ".").lexically_normal();
      if (!entry.is_map()) {
        ASSIGN_OR_RETURN(flow_.run, ReadText(entry));
      }
      for (const Node& part : entry.children) {
        if (part.Is("folder")) {
          ASSIGN_OR_RETURN(flow_.run_folder, ReadExistingPath(part, std::filesystem::file_type::directory));
        } else if (part.Is("command")) {
          ASSIGN_OR_RETURN(flow_.run, ReadText(part));
        } else {
          return part.Unknown("key", part.key, {"command", "folder"});
        }
      }
      if (flow_.run.empty()) return entry.Expected("a command");
    }
    if (flow_.serve.empty() || (flow_.run.empty() && flow_.base_url.empty())) return absl::OkStatus();
    return entry.Error("serve cannot go with run or base_url; keep one");
  }

  FieldReader& fields_;
  Flow& flow_;
  absl::flat_hash_set<std::string> decided_;
};

}  // namespace

absl::Status ReadFlowKeys(const Node& root, const std::vector<Node>& defaults, FieldReader& fields, Flow& flow) {
  KeyReader reader(fields, flow);
  RETURN_IF_ERROR(reader.ReadKeys(root));
  for (const Node& file : defaults) {
    if (!file.is_map() && !file.is_null()) return file.Expected("a map of defaults");
    if (const Node* steps = file.Find("steps")) return steps->Error("steps belong in a flow, not in its defaults");
    RETURN_IF_ERROR(reader.ReadKeys(file));
  }
  return absl::OkStatus();
}

}  // namespace retake::yaml
