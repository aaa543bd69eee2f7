#pragma once

// The keys of a flow that are no field of a message. The reader and the JSON Schema both follow these tables.

#include <cstdint>
#include <string>
#include <vector>

#include "retake/v1/action.pb.h"

namespace retake::yaml {

struct Key {
  const char* name;
  // The definition in the schema that its value fits.
  const char* shape;
  const char* help;
};

// At the top of a flow or of retake.yaml, beside the settings and the picture keys.
inline constexpr Key kFlowKeys[] = {
    {"steps", "steps", "What to do in the browser. The first step is launch."},
    {"stories", "text", "A built Storybook's folder, or a running one's URL. Each story is checked."},
    {"serve", "serve", "The folder that is the site."},
    {"run", "run", "The command that serves the site."},
    {"base_url", "text", "The site's address."},
    {"fonts", "text", "The folder of the only fonts that the browser sees."},
    {"login", "text", "A flow that runs first, and leaves its cookies and storage to this one."},
    {"tape", "texts", "The URLs whose responses are kept with the goldens."},
    {"responses", "text", "A transcript whose tape answers the requests."},
    {"viewports", "sizes", "A check runs the flow at each of these sizes."},
    {"devices", "devices", "A check runs the flow on each of these devices."},
    {"color_schemes", "color_schemes", "A check runs the flow in each of these colour schemes."},
    {"ignore_logs", "texts", "The errors and events that a check excuses."},
    {"ignore_writes", "texts", "The writes that may differ from the tape's."},
    {"vars", "map", "Variables with their defaults, for ${{ name }}."},
    {"tags", "texts", "Words by which check --tag chooses flows."},
    {"skip", "text", "Why a check leaves the flow out."},
    {"only", "texts", "The stories to check: patterns for ids or titles, or tag:NAME."},
    {"except", "texts", "The stories to leave out."},
    {"overrides", "overrides", "Other keys for the stories that match."},
    {"globals", "map", "Storybook's globals, such as a theme."},
};

// On a flow or a step.
inline constexpr Key kPictureKeys[] = {
    {"mask", "masks", "Selectors and rectangles that are left out of the comparison."},
    {"compare", "compare", "What is kept as a golden: picture, outline, both in a list, or false."},
    {"exact", "flag", "Whether rasteriser noise counts as a change."},
    {"color_limit", "number", "How far a channel may differ, out of 255."},
    {"area_limit", "number", "How many pixels may change."},
};

// In a step that takes the steps of another file.
inline constexpr Key kIncludeKeys[] = {
    {"include", "text", "A file of steps."},
    {"with", "map", "Values for its params."},
    {"name", "text", "Is put before the names of its steps."},
    {"compare", "compare", "For those of its steps that do not say."},
};

// In a mock, beside its fields. Each gives the body.
inline constexpr Key kMockBodyKeys[] = {
    {"json", "any", "A body of JSON."},
    {"text", "text", "A body of plain text."},
    {"file", "text", "A file that is the body. Its name gives the type."},
    {"base64", "text", "A body of bytes."},
};

// In an expect, each says the opposite of a field.
struct Opposite {
  const char* name;
  const char* field;
};
inline constexpr Opposite kExpectOpposites[] = {{"visible", "hidden"}, {"disabled", "enabled"}};

// The fields of the network action that are steps by themselves.
inline constexpr const char* kNetworkSteps[] = {"mocks", "offline", "latency"};

// Clicks that have names of their own.
struct NamedClick {
  const char* name;
  v1::Button button;
  uint32_t count;
};
inline constexpr NamedClick kNamedClicks[] = {{"double_click", v1::BUTTON_UNSPECIFIED, 2},
                                              {"triple_click", v1::BUTTON_UNSPECIFIED, 3},
                                              {"right_click", v1::BUTTON_RIGHT, 0},
                                              {"middle_click", v1::BUTTON_MIDDLE, 0}};

// Adds the names of a table's keys to `names`.
inline void AddNames(const auto& table, std::vector<std::string>& names) {
  for (const auto& key : table) names.emplace_back(key.name);
}

}  // namespace retake::yaml
