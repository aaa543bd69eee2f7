#include "flow/import/anthropic_browser.h"

#include <algorithm>
#include <optional>
#include <vector>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>
#include <absl/strings/strip.h>

#include "base/text.h"
#include "flow/import/formats.h"
#include "flow/import/quotes.h"
#include "harness/actions/validate.h"
#include "harness/actions/vocabulary.h"

namespace retake::import {
namespace {

struct RefLine {
  std::string ref;
  std::string role;
  std::string name;
};

// Each application words its own results, such as `button "Buy" [ref_4]` or `[ref_4] button "Buy"`.
std::optional<RefLine> ReadRefLine(absl::string_view line) {
  RefLine read;
  while (!line.empty()) {
    const auto is_word = [](char c) { return absl::ascii_isalnum(c) || c == '_'; };
    const absl::string_view word = line.substr(0, std::ranges::find_if_not(line, is_word) - line.begin());
    size_t quoted_size = 0;
    const std::optional<std::string> quoted = line[0] == '"' ? LeadingQuote(line, &quoted_size) : std::nullopt;
    if (absl::StartsWith(word, "ref_") && read.ref.empty()) {
      read.ref = std::string(word);
    } else if (word != "ref" && read.role.empty()) {
      read.role = absl::AsciiStrToLower(word);
    }
    if (quoted && read.name.empty()) read.name = std::string(absl::StripSuffix(absl::StripSuffix(*quoted, "..."), "…"));
    line.remove_prefix(std::max({size_t{1}, word.size(), quoted_size}));
    // An attribute's value is no name.
    if (!word.empty() && absl::ConsumePrefix(&line, "=") && LeadingQuote(line, &quoted_size))
      line.remove_prefix(quoted_size);
  }
  return read.ref.empty() ? std::nullopt : std::optional(read);
}

v1::Action AnthropicNavigation(const std::string& url, bool is_first) {
  if (url == "back") return make::Back();
  if (url == "forward") return make::Forward();
  if (url == "reload") return make::Reload();
  const bool has_scheme = absl::StrContains(url, "://") || url.starts_with("about:") || url.starts_with("data:");
  const std::string whole = has_scheme ? url : "https://" + url;
  return is_first ? make::Launch(whole) : make::Navigate(whole);
}

v1::Action FormInput(const v1::Target& target, Fields& input) {
  const Json value = input["value"];
  if (!value.value().is_bool()) {
    return make::Fill(target, value.value().is_double() ? absl::StrCat(value.number()) : input.Text("value"));
  }
  return Evaluation(absl::StrCat("(box) => (box.checked ?? box.ariaChecked === 'true') === ",
                                 value.boolean() ? "true" : "false", " || box.click()"),
                    target);
}

}  // namespace

void AnthropicBrowser::Convert(const Call& call) {
  tab_ = call.arguments["tab_id"].exists() ? call.arguments["tab_id"].text() : active_tab_;
  run_.Convert(call.place, call.name, call.arguments, [&](Fields& input) {
    absl::EndsWith(call.name, "_tab") ? AddTabAction(call, input) : AddAction(call, input);
  });
  if (call.tabs.exists()) LearnTabs(call.tabs);
  if (call.name == "read_page" || call.name == "find") LearnRefs(call.answer);
}

void AnthropicBrowser::AddAction(const Call& call, Fields& input) {
  const std::string& name = call.name;
  const auto click = [&](v1::Button button, int count) {
    run_.Add(make::Click(TargetIn(input), button, count, input.Keys("modifiers")));
  };
  UseNamedTab(tab_, input);
  if (name == "navigate") {
    const bool is_first = run_.last() == nullptr && run_.draft().start_url.empty();
    return run_.Add(AnthropicNavigation(input.Text("url"), is_first));
  }
  if (name == "left_click") return click(v1::BUTTON_UNSPECIFIED, 1);
  if (name == "double_click") return click(v1::BUTTON_UNSPECIFIED, 2);
  if (name == "triple_click") return click(v1::BUTTON_UNSPECIFIED, 3);
  if (name == "right_click") return click(v1::BUTTON_RIGHT, 1);
  if (name == "middle_click") return click(v1::BUTTON_MIDDLE, 1);
  if (name == "hover" || name == "mouse_move") return run_.Add(make::Hover(TargetIn(input)));
  if (name == "left_mouse_down") return run_.Add(make::MouseDown(TargetIn(input)));
  if (name == "left_mouse_up") return run_.Add(make::MouseUp(TargetIn(input)));
  if (name == "left_click_drag") return run_.Add(make::Drag(TargetIn(input, "from"), TargetIn(input)));
  if (name == "scroll") {
    const double distance = input.Number("scroll_amount", 3) * kPixelsPerNotch;
    return run_.Add(input.Take(make::WheelTowards(TargetIn(input), input.Text("scroll_direction"), distance)));
  }
  if (name == "scroll_to") return run_.Add(ScrollIntoView(TargetIn(input)));
  if (name == "form_input") return run_.Add(FormInput(TargetIn(input), input));
  if (name == "javascript_exec") return run_.Add(Evaluation(input.Text("text")));
  if (name == "file_upload") return input.Fail("the conversation does not hold the files");
  AddAnthropicKeyOrLook(name, input, run_);
}

void AnthropicBrowser::AddTabAction(const Call& call, Fields& input) {
  const std::vector<std::string>& known = run_.tabs();
  if (call.name == "new_tab") {
    active_tab_ = "of " + call.place;
    for (const Json& tab : call.tabs.items()) {
      if (std::ranges::count(known, tab["tab_id"].view()) == 0) active_tab_ = tab["tab_id"].text();
    }
    return run_.OpenTab(active_tab_);
  }
  const std::string id = input.Text("tab_id");
  if (std::ranges::count(known, id) == 0) return input.Fail("no result says which tab is " + Shorten(id, 60));
  if (call.name == "close_tab") return run_.CloseTab(id);
  if (call.name != "switch_tab") return input.Fail(kUnknownAction);
  run_.UseTab(active_tab_ = id);
}

void AnthropicBrowser::UseNamedTab(const std::string& id, Fields& input) {
  if (run_.tabs().empty() ? !id.empty() : std::ranges::count(run_.tabs(), id) > 0) return run_.UseTab(id);
  if (input.Has("tab_id")) input.Fail("no result says which tab is " + Shorten(id, 60));
}

v1::Target AnthropicBrowser::TargetIn(Fields& input, absl::string_view key) {
  if (!input[key]["ref"].exists()) return input.PointIn(input[key], key);
  const std::string ref = input[key]["ref"].text();
  auto found = refs_.find({tab_, ref});
  if (found == refs_.end()) found = refs_.find({"", ref});
  if (found != refs_.end()) return found->second;
  input.Fail(absl::StrCat("no earlier result gives a role or a name for ", Shorten(ref, 60)));
  return {};
}

void AnthropicBrowser::LearnRefs(absl::string_view answer) {
  std::vector<RefLine> lines;
  // How many lines have a role and a name, and how many have a role at all.
  std::map<std::pair<std::string, std::string>, uint32_t> totals;
  const auto count = [](auto& counts, const RefLine& line) {
    ++counts[{line.role, ""}];
    return line.name.empty() ? counts[{line.role, ""}] : ++counts[{line.role, line.name}];
  };
  for (const absl::string_view text : absl::StrSplit(answer, '\n')) {
    if (std::optional<RefLine> line = ReadRefLine(text)) count(totals, lines.emplace_back(*std::move(line)));
  }
  std::map<std::pair<std::string, std::string>, uint32_t> seen;
  for (const RefLine& line : lines) {
    v1::Target target = ByRoleAndName(line.role, line.name);
    if (line.role == "generic" || !ValidateAction(make::Hover(target), run_.viewport()).ok())
      target = make::ByText(line.name);
    if (const uint32_t place = count(seen, line); totals[{line.role, line.name}] > 1) target.set_nth(place);
    // A `find` may name one of several alike, which an earlier reading of the page has told apart.
    const v1::Target& earlier = refs_[{tab_, line.ref}];
    if (earlier.has_nth() && earlier.role() == line.role && earlier.name() == line.name && !target.has_nth()) continue;
    refs_[{tab_, line.ref}] = target;
    if (target.has_text() && line.name.empty()) refs_.erase({tab_, line.ref});
  }
}

void AnthropicBrowser::LearnTabs(const Json& tabs) {
  std::vector<std::string> open;
  for (const Json& tab : tabs.items()) {
    open.push_back(tab["tab_id"].text());
    if (tab["active"].boolean()) active_tab_ = open.back();
  }
  for (const std::string& id : std::vector(run_.tabs())) {
    if (std::ranges::count(open, id) == 0) run_.ForgetTab(id);
  }
  for (const std::string& id : open) {
    if (std::ranges::count(run_.tabs(), id) == 0) run_.UseTab(id);
  }
  if (tab_.empty()) tab_ = active_tab_;
}

}  // namespace retake::import
