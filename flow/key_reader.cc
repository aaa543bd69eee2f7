#include "flow/key_reader.h"

#include <algorithm>

#include <absl/container/flat_hash_set.h>
#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>
#include <absl/strings/strip.h>

#include "flow/keys.h"
#include "flow/picture_rules.h"
#include "flow/secret_variables.h"
#include "flow/site_reader.h"
#include "flow/values.h"
#include "harness/actions/devices.h"
#include "harness/actions/validate.h"
#include "harness/network/network_options.h"

namespace retake::yaml {
namespace {

std::vector<std::string> FlowKeys() {
  std::vector<std::string> keys;
  AddNames(kFlowKeys, keys);
  AddNames(kPictureKeys, keys);
  std::ranges::copy(KeysOf(*v1::Settings::descriptor()), std::back_inserter(keys));
  return keys;
}

// Keys that say the same thing have one topic. The nearest file that speaks of a topic decides it.
std::string TopicOf(const Node& entry) {
  if (entry.Is("serve") || entry.Is("run") || entry.Is("base_url") || entry.Is("stories")) return "site";
  if (entry.Is("viewports")) return "viewport";
  if (entry.Is("color_schemes")) return "color_scheme";
  const Field* setting = FindField(*v1::Settings::descriptor(), entry);
  return setting != nullptr ? setting->name() : Fold(entry.key);
}

bool IsAnyOf(const Node& entry, std::initializer_list<const char*> keys) {
  return std::ranges::any_of(keys, [&](const char* key) { return entry.Is(key); });
}

// These add up over the files, unless a nearer file empties them.
bool AddsUp(const Node& entry) {
  return !entry.Items().empty() && IsAnyOf(entry, {"mask", "ignore_logs", "ignore_writes", "tags", "mocks", "style",
                                                   "styles", "script", "scripts"});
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
      if (!decided_.contains(topic)) RETURN_IF_ERROR(ReadKey(entry));
      if (AddsUp(entry)) topics.erase(topic);
    }
    RETURN_IF_ERROR(DecideDevice(file, topics));
    decided_.merge(topics);
    if (flow_.pictures.exact == true) decided_.insert({Fold("color_limit"), Fold("area_limit")});
    return absl::OkStatus();
  }

 private:
  // A device says all that a farther file says of the screen, and a viewport replaces a farther list of devices.
  static absl::Status DecideDevice(const Node& file, absl::flat_hash_set<std::string>& topics) {
    const auto gives = [&](const char* key) { return file.Find(key) != nullptr && !file.Find(key)->Items().empty(); };
    if (gives("devices") && (gives("device") || gives("viewport") || gives("viewports")))
      return file.Find("devices")->Error("devices cannot go with device, viewport or viewports; keep one");
    if (gives("viewport") || gives("viewports")) topics.insert("devices");
    if (gives("device") || gives("devices"))
      topics.insert({"device", "devices", "viewport", "scale_factor", "touch", "user_agent"});
    return absl::OkStatus();
  }

  absl::Status ReadKey(const Node& entry) {
    const Field* setting = FindField(*v1::Settings::descriptor(), entry);
    const std::vector<std::string> keys = FlowKeys();
    if (setting == nullptr && std::ranges::none_of(keys, [&](const std::string& key) { return entry.Is(key); })) {
      return entry.Unknown("key", entry.key, keys);
    }
    // Others read these.
    if (IsAnyOf(entry, {"steps", "vars", "only", "except", "overrides"})) return absl::OkStatus();
    if (entry.is_null() && !entry.text.empty()) return absl::OkStatus();  // null drops a default.
    if (setting != nullptr) return ReadSetting(entry, *setting);
    if (TopicOf(entry) == "site") return ReadSite(entry, flow_);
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
    } else if (entry.Is("devices")) {
      for (const Node* item : entry.Items()) {
        ASSIGN_OR_RETURN(flow_.devices.emplace_back(), ReadWord(*item, "device", DeviceNames()));
      }
    } else if (entry.Is("tags")) {
      return ReadTags(entry);
    } else if (entry.Is("skip")) {
      return ReadSkip(entry);
    } else if (entry.Is("globals")) {
      if (!entry.is_map()) return entry.Expected("a map such as {theme: dark}");
      for (const Node& global : entry.children) {
        ASSIGN_OR_RETURN(flow_.story_globals[global.key], ReadText(global));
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

  absl::Status ReadTags(const Node& entry) {
    ASSIGN_OR_RETURN(const std::vector<std::string> texts, ReadTexts(entry));
    for (const std::string& text : texts) std::ranges::move(SplitTags(text), std::back_inserter(flow_.tags));
    return absl::OkStatus();
  }

  absl::Status ReadSkip(const Node& entry) {
    const absl::StatusOr<bool> flag = ReadBool(entry);
    if (flag.ok() && !*flag) return absl::OkStatus();
    flow_.skip_reason = std::string(absl::StripAsciiWhitespace(entry.text));
    if (!flag.ok() && !flow_.skip_reason.empty()) return absl::OkStatus();
    return entry.Expected("the reason, such as \"the map's tiles are down\"");
  }

  absl::Status ReadSetting(const Node& entry, const Field& field) {
    if (field.name() == "start_time" && Fold(entry.text) == "now") {
      flow_.time_is_now = true;
    } else if (field.name() == "seed" && Fold(entry.text) == "fresh") {
      flow_.seed_is_fresh = true;
    } else if (field.name() == "credentials") {
      RETURN_IF_ERROR(ReadCredentials(entry, flow_.settings, flow_.password_variable));
    } else if (field.name() == "styles" || field.name() == "scripts") {
      // Those of a nearer file come later, and so win.
      auto& texts = field.name() == "styles" ? *flow_.settings.mutable_styles() : *flow_.settings.mutable_scripts();
      const int nearer = texts.size();
      RETURN_IF_ERROR(fields_.Read(entry, field, flow_.settings));
      std::rotate(texts.pointer_begin(), texts.pointer_begin() + nearer, texts.pointer_end());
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

  FieldReader& fields_;
  Flow& flow_;
  absl::flat_hash_set<std::string> decided_;
};

}  // namespace

absl::Status ReadFlowKeys(const std::vector<const Node*>& files, FieldReader& fields, Flow& flow) {
  KeyReader reader(fields, flow);
  for (const Node* file : files) RETURN_IF_ERROR(reader.ReadKeys(*file));
  return absl::OkStatus();
}

std::vector<std::string> SplitTags(absl::string_view text) {
  std::vector<std::string> tags;
  for (const absl::string_view tag : absl::StrSplit(text, absl::ByAnyChar(", "), absl::SkipEmpty()))
    tags.push_back(absl::AsciiStrToLower(absl::StripPrefix(tag, "@")));
  return tags;
}

}  // namespace retake::yaml
