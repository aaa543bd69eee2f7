#include "flow/stories.h"

#include <algorithm>
#include <string>
#include <utility>

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <absl/strings/strip.h>
#include <boost/url/encode.hpp>
#include <boost/url/rfc/unreserved_chars.hpp>

#include "base/files.h"
#include "base/json.h"
#include "base/text.h"

namespace retake {
namespace {

constexpr size_t kMaxIndexSize = size_t{64} << 20;

std::string QueryValue(const std::string& text) { return boost::urls::encode(text, boost::urls::unreserved_chars); }

bool MatchesAnyStory(const std::vector<std::string>& patterns, const v1::Story& story) {
  return std::ranges::any_of(patterns, [&](const std::string& written) {
    const std::string lower = absl::AsciiStrToLower(written);
    absl::string_view pattern = lower;
    const bool by_tag = absl::ConsumePrefix(&pattern, "tag:");
    const auto fits = [&](const std::string& text) {
      return MatchesGlob(absl::AsciiStrToLower(text), absl::StripAsciiWhitespace(pattern));
    };
    if (by_tag) return std::ranges::any_of(story.tags(), fits);
    return fits(story.id()) || fits(story.title()) || fits(absl::StrCat(story.title(), "/", story.name()));
  });
}

FlowStep LaunchOf(const std::string& url) {
  FlowStep launch{.pictures = {.compare = false, .outline = false}};
  launch.action.mutable_launch()->set_url(url);
  launch.action.mutable_settling()->set_disabled(true);
  return launch;
}

absl::StatusOr<Json> FetchIndex(Flow flow, FlowPlanner& planner) {
  flow.stories.reset();
  flow.settings.clear_offline();
  flow.settings.clear_mocks();
  flow.settings.clear_scripts();
  // Laying out a large index would take longer than all the rest.
  flow.settings.add_styles("body { display: none }");
  flow.steps = {LaunchOf("/index.json")};
  flow.steps[0].action.clear_settling();
  ASSIGN_OR_RETURN(const FlowPlan plan, planner.Plan(flow));
  const std::string& url = plan.actions.front().launch().url();
  std::string text;
  RETURN_IF_ERROR(RunFlow(plan, [&](size_t position, const v1::Step& step, Session& session) -> absl::Status {
    if (position > 0) return absl::OkStatus();
    if (step.has_error()) return WithContext(absl::UnavailableError(step.error().message()), flow.path.string());
    for (const v1::RequestSummary& request : step.requests()) {
      if (request.resource_type() == "Document" && request.status() >= 400)
        return absl::UnavailableError(
            absl::StrCat(flow.path.string(), ": ", url, " has the status ", request.status()));
    }
    ASSIGN_OR_RETURN(const std::vector<FrameReading> frames,
                     session.ReadFrames("document.querySelector('pre')?.textContent"));
    if (!frames.empty()) text = Json::Parse(frames.front().json).value_or(Json()).text();
    return absl::OkStatus();
  }));
  return Json::Parse(text).value_or(Json());
}

absl::StatusOr<Json> ReadIndex(const Flow& flow, FlowPlanner& planner) {
  if (flow.serve.empty() || planner.replaces_sites()) return FetchIndex(flow, planner);
  ASSIGN_OR_RETURN(const std::string text, ReadFile(flow.serve / "index.json", kMaxIndexSize));
  return Json::Parse(absl::StripPrefix(text, "\uFEFF")).value_or(Json());
}

// A dev server bundles at its first visit, and then loads the page again, which breaks that visit's requests.
void WarmUpServer(const Flow& story, FlowPlanner& planner) {
  const absl::StatusOr<FlowPlan> plan = planner.Plan(story);
  // The story's own run will say what is wrong with it.
  if (plan.ok()) RunFlow(*plan, [](size_t, const v1::Step&, Session&) { return absl::OkStatus(); }).IgnoreError();
}

}  // namespace

absl::StatusOr<std::vector<v1::Story>> ListStories(const Flow& flow, FlowPlanner& planner) {
  const auto refuse = [&](const auto&... why) {
    return absl::InvalidArgumentError(absl::StrCat(flow.path.string(), ": ", why...));
  };
  ASSIGN_OR_RETURN(const Json index, ReadIndex(flow, planner));
  if (!index["entries"].value().is_object()) return refuse("its index.json is not that of Storybook 7 or later");
  std::vector<v1::Story> stories;
  for (const auto& [id, entry] : index["entries"].members()) {
    if (entry["type"].view() != "story" || id.empty()) continue;
    v1::Story& story = stories.emplace_back();
    story.set_id(id);
    story.set_title(entry["title"].text());
    story.set_name(entry["name"].text());
    for (const Json& tag : entry["tags"].items()) story.add_tags(tag.text());
  }
  if (stories.empty()) return refuse("its Storybook has no stories");
  // A slip of the hand would leave stories unchecked.
  for (const std::string& pattern : flow.stories->only) {
    if (std::ranges::none_of(stories, [&](const v1::Story& story) { return MatchesAnyStory({pattern}, story); }))
      return refuse("only: no story matches \"", pattern, "\"; one has the id ", stories[0].id(), " and the title ",
                    stories[0].title());
  }
  std::erase_if(stories, [&](const v1::Story& story) {
    const bool chosen = flow.stories->only.empty() || MatchesAnyStory(flow.stories->only, story);
    return !chosen || MatchesAnyStory(flow.stories->except, story);
  });
  if (stories.empty()) return refuse("except leaves no story");
  std::ranges::sort(stories, {}, &v1::Story::id);
  if (!flow.run.empty() && !planner.replaces_sites()) WarmUpServer(FlowOfStory(flow, stories.front()), planner);
  return stories;
}

Flow FlowOfStory(const Flow& flow, const v1::Story& story) {
  const auto& overrides = flow.stories->overrides;
  const auto own =
      std::ranges::find_if(overrides, [&](const auto& one) { return MatchesAnyStory(one.patterns, story); });
  Flow shown = own == overrides.end() ? flow : *own->flow;
  shown.stories.reset();
  for (const std::string& tag : story.tags()) shown.tags.push_back(absl::AsciiStrToLower(tag));

  std::string url = absl::StrCat("/iframe.html?id=", QueryValue(story.id()), "&viewMode=story");
  const auto global = [](std::string* out, const auto& entry) {
    absl::StrAppend(out, QueryValue(entry.first), ":", QueryValue(entry.second));
  };
  if (!shown.story_globals.empty()) absl::StrAppend(&url, "&globals=", absl::StrJoin(shown.story_globals, ";", global));
  shown.steps = {LaunchOf(url), {.name = story.id()}};
  shown.steps.back().action.mutable_story();
  return shown;
}

}  // namespace retake
