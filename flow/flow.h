#pragma once

// A flow: steps to take in a browser, and what they run against. docs/flows.md describes the file.

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "retake/v1/action.pb.h"

namespace retake {

// How a check compares pictures. What a step sets replaces what its flow sets, except that masks add up.
// `exact` also drops the limits that it would inherit.
struct PictureRules {
  std::vector<std::string> masked_selectors;
  // In CSS pixels from the top left of the picture.
  std::vector<v1::Rect> masked_rectangles;
  // False leaves the picture out of the comparison.
  std::optional<bool> compare;
  // True keeps the page's outline as a golden.
  std::optional<bool> outline;
  // These three are those of CompareOptions.
  std::optional<bool> exact;
  std::optional<int> color_limit;
  std::optional<int> area_limit;
};

struct FlowStep {
  // A URL in it may be relative to the flow's site. An upload has its files' content.
  v1::Action action;
  // Names the step's golden, whatever its place in the flow. May be empty.
  std::string name;
  // Written above the step, and not read back. It may have several lines.
  std::string comment;
  // The environment variable whose value a type or a fill enters, as a secret, in place of its text. For a launch that
  // has credentials of its own, it holds their password.
  std::string secret_variable;
  PictureRules pictures;
  // Where the step is in the flow's file, from 1. Zero if it came from no file.
  int line = 0;
  // If that line is an include, where the step is written, such as "parts/login.yaml:4".
  std::string included_from;
};

struct Flow;

// Which of a Storybook's stories a flow stands for. A pattern is a glob for a story's id or for its title and name, or
// "tag:" and a glob for one of its tags.
struct StoryChoice {
  // The flow as it is for some stories.
  struct Override {
    std::vector<std::string> patterns;
    std::shared_ptr<const Flow> flow;
  };

  // Empty: all.
  std::vector<std::string> only;
  std::vector<std::string> except;
  // The first that matches applies.
  std::vector<Override> overrides;
};

// Values for flows' variables, by name.
using GivenVariables = std::map<std::string, std::string>;

// Paths are absolute, or relative to the working folder.
struct Flow {
  // The file that it was read from, if any.
  std::filesystem::path path;
  // Written at the top of the file, and not read back. It may have several lines.
  std::string comment;

  // The site that relative URLs are on: a folder to serve, a command that serves it, or its address. With a command,
  // the address may be given too.
  std::filesystem::path serve;
  // As NetworkOptions::fallback_page.
  std::filesystem::path fallback_page;
  std::string run;
  std::filesystem::path run_folder;
  std::string base_url;
  // A transcript whose tape answers the requests in place of a server: all of them, or those in taped_urls.
  std::filesystem::path responses;

  // For every launch. What a launch sets itself wins.
  v1::Settings settings;
  // The environment variable that holds the password of the settings' credentials.
  std::string password_variable;
  // A check fixes the start time and the seed where the settings have none, unless these are set.
  bool time_is_now = false;
  bool seed_is_fresh = false;
  // The only fonts that the browser sees.
  std::filesystem::path fonts;
  // Another flow, which runs first. This one starts with the cookies and storage that it left.
  std::filesystem::path login;

  // A check runs the flow once for each viewport or device with each colour scheme. An empty list stands for the value
  // in the settings.
  std::vector<v1::Size> viewports;
  std::vector<std::string> devices;
  std::vector<v1::ColorScheme> color_schemes;
  PictureRules pictures;
  // Globs for the log lines that a check excuses.
  std::vector<std::string> ignored_logs;
  // As in NetworkOptions.
  std::vector<std::string> ignored_writes;
  // Globs for the URLs whose responses are kept with the goldens.
  std::vector<std::string> taped_urls;

  // The first is a launch. A close is implied after the last.
  std::vector<FlowStep> steps;

  // If set, the site is a Storybook, and the flow has no steps: it stands for one flow for each story.
  std::optional<StoryChoice> stories;
  // Storybook's globals for each story, by name.
  std::map<std::string, std::string> story_globals;

  // By which a check chooses flows.
  std::vector<std::string> tags;
  // If not empty, a check leaves the flow out.
  std::string skip_reason;

  // What reading it has found out. None of this is written.
  // The names of its variables, and the values that it was given for any, which its login gets too.
  std::set<std::string> variables;
  GivenVariables given_variables;
  std::set<std::filesystem::path> included_files;
  // Where each mock is written, by its request.
  std::map<std::string, std::string> mock_places;
};

}  // namespace retake
