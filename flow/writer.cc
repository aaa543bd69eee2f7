#include "flow/writer.h"

#include <algorithm>
#include <tuple>

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>

#include "base/files.h"
#include "flow/emit.h"
#include "flow/secret_variables.h"
#include "harness/actions/table.h"
#include "recorder/describe.h"

namespace retake {
namespace yaml {
namespace {

// Has the entry of a launch's credentials name the variable that holds the password.
void NamePasswordVariable(const v1::Settings& settings, const std::string& variable, Entries& entries) {
  for (auto& [key, value] : entries) {
    if (key != "credentials") continue;
    const v1::HttpCredentials& credentials = settings.credentials();
    value = Braces({{"user", Scalar(credentials.user())},
                    variable.empty() ? std::pair("password", Scalar(credentials.password()))
                                     : std::pair("env", Scalar(variable))});
  }
}

std::string EmptyValue(const Field& field) {
  return field.name().ends_with("_ms") ? "0s" : field.message_type() == v1::Point::descriptor() ? "0,0" : Scalar("");
}

// What follows an action's name, with its colon.
std::string Arguments(const FlowStep& step) {
  const v1::Action& action = step.action;
  const Field* kind = v1::Action::descriptor()->FindFieldByNumber(action.kind_case());
  if (kind == nullptr) return "";
  Entries entries = EntriesOf(v1::Action::GetReflection()->GetMessage(action, kind));
  const auto drop = [&](const char* key) { std::erase_if(entries, [&](auto& entry) { return entry.first == key; }); };
  if (action.has_launch()) {
    NamePasswordVariable(action.launch().settings(), step.secret_variable, entries);
  } else if (!step.secret_variable.empty()) {
    drop(action.has_fill() ? "value" : "text");
    drop("secret");
    entries.emplace_back("env", Scalar(step.secret_variable));
  } else if (action.has_fill() && action.fill().text().empty()) {
    entries.emplace_back("value", Scalar(""));
  }
  if (action.has_upload() && action.upload().files().empty()) entries.emplace_back("files", "[]");
  const ActionSpelling& spelling = RowOf(action).spelling;
  const Field* short_field =
      spelling.short_form == nullptr ? nullptr : kind->message_type()->FindFieldByName(spelling.short_form);
  if (entries.empty()) return spelling.value == ActionSpelling::kRequired ? ": " + EmptyValue(*short_field) : "";
  const auto& [key, value] = entries.front();
  const bool is_point = short_field != nullptr && (key == "at" ? short_field->name() == "target" : key == "position");
  const bool is_short = short_field != nullptr && key == KeyOf(*short_field) && !action.has_upload();
  if (entries.size() == 1 && is_point) return absl::StrCat(": ", value.substr(1, value.size() - 2));
  return absl::StrCat(": ", entries.size() == 1 && is_short ? value : Braces(entries));
}

void AddPictureRules(const PictureRules& rules, Entries& entries) {
  std::vector<std::string> masks = rules.masked_selectors;
  for (const v1::Rect& box : rules.masked_rectangles) {
    masks.push_back(absl::StrJoin({Number(box.x()), Number(box.y()), Number(box.width()), Number(box.height())}, ","));
  }
  if (!masks.empty()) entries.emplace_back("mask", Brackets(masks, Scalar));
  if (rules.outline == true) {
    entries.emplace_back("compare", rules.compare == false ? "outline" : "[picture, outline]");
  } else if (rules.compare) {
    entries.emplace_back("compare", !*rules.compare ? "false" : rules.outline ? "picture" : "true");
  }
  if (rules.exact) entries.emplace_back("exact", *rules.exact ? "true" : "false");
  if (rules.color_limit) entries.emplace_back("color_limit", absl::StrCat(*rules.color_limit));
  if (rules.area_limit) entries.emplace_back("area_limit", absl::StrCat(*rules.area_limit));
}

std::string CommentLines(absl::string_view comment, absl::string_view indent) {
  std::string text;
  if (comment.empty()) return text;
  for (const absl::string_view line : absl::StrSplit(absl::StripTrailingAsciiWhitespace(comment), '\n')) {
    const std::string safe = EscapeSpecials(absl::StripTrailingAsciiWhitespace(line));
    absl::StrAppend(&text, indent, safe.empty() ? "#" : "# ", safe, "\n");
  }
  return text;
}

std::string StepLines(const FlowStep& step) {
  Entries entries;
  if (!step.name.empty()) entries.emplace_back("name", Scalar(step.name));
  std::ranges::move(EntriesOf(step.action), std::back_inserter(entries));
  // Where the short key means the action's own limit, the step's needs its long one.
  const auto takes_timeout = [](const ActionSpelling::Alias& alias) {
    return absl::string_view(alias.word) == "timeout";
  };
  for (auto& [key, value] : entries) {
    if (key == "timeout" && std::ranges::any_of(RowOf(step.action).spelling.flow_keys, takes_timeout)) key += "_ms";
  }
  AddPictureRules(step.pictures, entries);

  std::string name = ActionName(step.action);
  std::string arguments = Arguments(step);
  if (const Entries changes = EntriesOf(step.action.network()); changes.size() == 1 && !step.action.network().reset())
    std::tie(name, arguments) = std::pair(changes[0].first, ": " + changes[0].second);
  std::string text = absl::StrCat(CommentLines(step.comment, "  "), "  - ", name,
                                  arguments.empty() && !entries.empty() ? ":" : arguments, "\n");
  for (const auto& [key, value] : entries) absl::StrAppend(&text, "    ", key, ": ", value, "\n");
  return text;
}

Entries TopEntries(const Flow& flow, const std::filesystem::path& folder) {
  const auto relative = [&](const std::filesystem::path& path) {
    std::error_code ignored;
    const auto whole = [&](const auto& part) {
      return std::filesystem::absolute(part / ".", ignored).lexically_normal();
    };
    std::string text = whole(path).lexically_relative(whole(folder));
    if (text.ends_with('/')) text.pop_back();
    return text;
  };
  Entries entries;
  if (!flow.serve.empty()) {
    const std::string served = Scalar(relative(flow.serve));
    entries.emplace_back("serve",
                         flow.fallback_page.empty()
                             ? served
                             : Braces({{"folder", served}, {"fallback", Scalar(flow.fallback_page.string())}}));
  }
  if (!flow.run.empty()) {
    const std::string where = flow.run_folder.empty() ? "." : relative(flow.run_folder);
    const std::string command = Scalar(flow.run);
    entries.emplace_back("run", where == "." ? command : Braces({{"command", command}, {"folder", Scalar(where)}}));
  }
  if (!flow.base_url.empty()) entries.emplace_back("base_url", Scalar(flow.base_url));
  if (!flow.responses.empty()) entries.emplace_back("responses", Scalar(relative(flow.responses)));
  if (!flow.fonts.empty()) entries.emplace_back("fonts", Scalar(relative(flow.fonts)));
  if (!flow.login.empty()) entries.emplace_back("login", Scalar(relative(flow.login)));
  std::ranges::move(EntriesOf(flow.settings), std::back_inserter(entries));
  NamePasswordVariable(flow.settings, flow.password_variable, entries);
  if (flow.time_is_now) entries.emplace_back("time", "now");
  if (flow.seed_is_fresh) entries.emplace_back("seed", "fresh");
  if (!flow.viewports.empty()) entries.emplace_back("viewports", Brackets(flow.viewports, MessageValue));
  if (!flow.devices.empty()) entries.emplace_back("devices", Brackets(flow.devices, Scalar));
  const auto word = [](v1::ColorScheme scheme) {
    return WordOf(*v1::ColorScheme_descriptor()->FindValueByNumber(scheme));
  };
  if (!flow.color_schemes.empty()) entries.emplace_back("color_schemes", Brackets(flow.color_schemes, word));
  AddPictureRules(flow.pictures, entries);
  if (!flow.ignored_logs.empty()) entries.emplace_back("ignore_logs", Brackets(flow.ignored_logs, Scalar));
  if (!flow.ignored_writes.empty()) entries.emplace_back("ignore_writes", Brackets(flow.ignored_writes, Scalar));
  if (!flow.taped_urls.empty()) entries.emplace_back("tape", Brackets(flow.taped_urls, Scalar));
  if (!flow.tags.empty()) entries.emplace_back("tags", Brackets(flow.tags, Scalar));
  if (!flow.skip_reason.empty()) entries.emplace_back("skip", Scalar(flow.skip_reason));
  return entries;
}

}  // namespace
}  // namespace yaml

std::string FlowToYaml(const Flow& flow, const std::filesystem::path& folder) {
  std::string text = yaml::CommentLines(flow.comment, "");
  for (const auto& [key, value] : yaml::TopEntries(flow, folder)) {
    if (key != "mocks") absl::StrAppend(&text, key, ": ", value, "\n");
  }
  if (!flow.settings.mocks().empty()) text += "mocks:\n";
  for (const v1::Mock& mock : flow.settings.mocks()) absl::StrAppend(&text, "  - ", yaml::MessageValue(mock), "\n");
  text += "steps:\n";
  for (const FlowStep& step : flow.steps) text += yaml::StepLines(step);
  return text;
}

absl::Status WriteFlow(Flow flow, const std::filesystem::path& path) {
  MovePasswordsToVariable(flow);
  return WriteFile(path, FlowToYaml(flow, path.parent_path()));
}

}  // namespace retake
