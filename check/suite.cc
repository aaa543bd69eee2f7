#include "check/suite.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <set>

#include <absl/functional/function_ref.h>
#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>

#include "base/text.h"
#include "check/find.h"
#include "check/manifest.h"
#include "flow/reader.h"
#include "flow/resolve.h"
#include "flow/stories.h"
#include "flow/writer.h"
#include "recorder/format.h"

namespace retake {
namespace {

// Leaves room in a file name for a variant and an ending.
constexpr size_t kMaxSlugSize = 160;

// A name that every file system holds, whether or not it tells the cases apart.
std::string Slug(absl::string_view name) {
  std::string slug = absl::AsciiStrToLower(name);
  const auto unsafe = [](char c) { return absl::ascii_isascii(c) && !absl::ascii_isalnum(c) && c != '_'; };
  std::ranges::replace_if(slug, unsafe, '-');
  return absl::StrJoin(absl::StrSplit(slug, '-', absl::SkipEmpty()), "-");
}

std::string VariantSuffix(const std::string& variant) { return variant.empty() ? "" : "@" + variant; }

// As Slug, but an id keeps the "--" between its component and its story.
std::string StoryStem(const std::string& id) {
  const auto slug = [](std::string* out, absl::string_view part) { *out += Slug(part); };
  std::string stem = absl::StrJoin(absl::StrSplit(id, "--"), "--", slug);
  if (stem == id && stem.size() <= kMaxSlugSize / 2) return stem;
  return absl::StrCat(Slug(Shorten(stem, kMaxSlugSize / 2)), "-", BlobId(id).substr(0, 8));
}

// Whether a step's picture, and whether its outline, has a golden. A step that only looks, or only changes the network,
// shows what the one before it did, so it has none unless it has a name or asks for one.
std::pair<bool, bool> ComparedOf(const Flow& flow, const FlowStep& step) {
  const bool shows_nothing_new = step.action.has_expect() || step.action.has_network();
  if (step.action.has_close() || (shows_nothing_new && step.name.empty() && !step.pictures.compare))
    return {false, false};
  return {step.pictures.compare.value_or(flow.pictures.compare.value_or(true)),
          step.pictures.outline.value_or(flow.pictures.outline.value_or(false))};
}

// The names of the goldens, without a variant or an ending.
absl::StatusOr<std::vector<std::string>> GoldenStems(const Flow& flow) {
  std::vector<std::string> stems(flow.steps.size());
  std::map<std::string, size_t> owners;
  for (size_t i = 0, index = 0; i < stems.size(); ++i) {
    const FlowStep& step = flow.steps[i];
    const bool closes = step.action.has_close();
    if (!closes || !flow.steps[i - 1].action.has_close()) ++index;  // A second close is no step.
    if (ComparedOf(flow, step) == std::pair(false, false)) continue;
    stems[i] = step.name.empty()         ? absl::StrFormat("%03d", index)
               : step.action.has_story() ? StoryStem(step.name)
                                         : Slug(step.name);
    if (stems[i].empty() || stems[i].size() > kMaxSlugSize) {
      return absl::InvalidArgumentError(
          absl::StrCat(PlaceOf(flow, i), ": a name needs from 1 to ", kMaxSlugSize, " letters or digits"));
    }
    if (const auto [owner, fresh] = owners.emplace(stems[i], i); !fresh) {
      return absl::InvalidArgumentError(absl::StrCat(PlaceOf(flow, i), ": its golden would be ", stems[i],
                                                     ".png, as is that of line ", flow.steps[owner->second].line,
                                                     "; give it another name"));
    }
  }
  return stems;
}

// A step whose picture is not compared goes by its name too, unless that is taken.
std::vector<std::string> StepKeys(const Flow& flow, std::vector<std::string> stems) {
  std::set<std::string> taken(stems.begin(), stems.end());
  taken.insert("");
  for (size_t i = 0; i < stems.size(); ++i) {
    if (!stems[i].empty() || flow.steps[i].action.has_close()) continue;
    stems[i] = Slug(flow.steps[i].name);
    if (!taken.insert(stems[i]).second) stems[i] = absl::StrFormat("%03d", i + 1);
  }
  return stems;
}

// The settings of each variant, by its name.
std::vector<std::pair<std::string, v1::Settings>> Variants(const Flow& flow) {
  std::vector<std::pair<std::string, v1::Settings>> screens;
  for (const v1::Size& size : flow.viewports) {
    screens.emplace_back(absl::StrCat(size.width(), "x", size.height()), v1::Settings());
    *screens.back().second.mutable_viewport() = size;
  }
  for (const std::string& device : flow.devices) screens.emplace_back(device, v1::Settings()).second.set_device(device);
  if (screens.empty()) screens.emplace_back();
  if (flow.color_schemes.empty()) return screens;
  std::vector<std::pair<std::string, v1::Settings>> variants;
  for (const auto& [screen, settings] : screens) {
    for (const v1::ColorScheme scheme : flow.color_schemes) {
      const std::string name =
          absl::StrCat(screen, screen.empty() ? "" : "-", scheme == v1::COLOR_SCHEME_DARK ? "dark" : "light");
      variants.emplace_back(name, settings).second.set_color_scheme(scheme);
    }
  }
  return variants;
}

absl::Status AddVariants(Flow read, const std::optional<v1::Story>& story, std::vector<SuiteRun>& runs) {
  const auto flow = std::make_shared<const Flow>(std::move(read));
  ASSIGN_OR_RETURN(const std::vector<std::string> stems, GoldenStems(*flow));
  const SuiteRun common{.path = flow->path,
                        .flow = flow,
                        .fingerprint = BlobId(FlowToYaml(*flow, flow->path.parent_path())).substr(0, 16),
                        .keys = StepKeys(*flow, stems),
                        .story = story};
  for (auto& [variant, settings] : Variants(*flow)) {
    SuiteRun& run = runs.emplace_back(common);
    run.variant = story ? StoryStem(story->id()) + VariantSuffix(variant) : variant;
    run.settings = std::move(settings);
    for (size_t i = 0; i < stems.size(); ++i) {
      const auto [has_picture, has_outline] = ComparedOf(*flow, flow->steps[i]);
      run.goldens.push_back(has_picture ? stems[i] + VariantSuffix(variant) + ".png" : "");
      run.outlines.push_back(has_outline ? stems[i] + VariantSuffix(variant) + ".outline" : "");
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<std::vector<SuiteRun>> RunsOf(const Flow& flow, const std::vector<v1::Story>& stories) {
  std::vector<SuiteRun> runs;
  if (!flow.stories) RETURN_IF_ERROR(AddVariants(flow, std::nullopt, runs));
  for (const v1::Story& story : stories) RETURN_IF_ERROR(AddVariants(FlowOfStory(flow, story), story, runs));
  return runs;
}

using StoryLister = absl::FunctionRef<absl::StatusOr<std::vector<v1::Story>>(const Flow& flow)>;

absl::StatusOr<std::vector<SuiteRun>> ReadRuns(const std::filesystem::path& path, const GivenVariables& variables,
                                               StoryLister list) {
  if (!HasFlowEnding(path))
    return absl::InvalidArgumentError(path.string() + ": to have goldens, a flow must end in .yaml, .yml or .json");
  ASSIGN_OR_RETURN(const Flow flow, ReadFlow(path, variables));
  ASSIGN_OR_RETURN(const std::vector<v1::Story> stories, flow.stories ? list(flow) : std::vector<v1::Story>());
  ASSIGN_OR_RETURN(std::vector<SuiteRun> runs, RunsOf(flow, stories));
  if (variables.empty()) return runs;

  // The results keep no value of a variable, since it may be a secret.
  const absl::StatusOr<Flow> written = ReadFlow(path);
  RETURN_IF_ERROR(WithContext(written.status(), "a flow must be valid with the defaults of its vars too"));
  ASSIGN_OR_RETURN(const std::vector<SuiteRun> plain, RunsOf(*written, stories));
  const auto has_same_files = [](const SuiteRun& a, const SuiteRun& b) {
    return a.variant == b.variant && a.goldens == b.goldens && a.outlines == b.outlines;
  };
  if (!std::ranges::equal(runs, plain, has_same_files))
    return absl::InvalidArgumentError(path.string() + ": --var may not change which goldens a flow has");
  for (size_t i = 0; i < runs.size(); ++i) runs[i].fingerprint = plain[i].fingerprint;
  return runs;
}

std::vector<SuiteRun> RunsOrFault(const std::filesystem::path& path, const GivenVariables& variables,
                                  StoryLister list) {
  absl::StatusOr<std::vector<SuiteRun>> runs = ReadRuns(ShownPath(path), variables, list);
  return runs.ok() ? *std::move(runs) : std::vector<SuiteRun>{{.path = ShownPath(path), .fault = runs.status()}};
}

// A file of steps that a flow includes looks like a flow, and is none.
void DropIncludedFiles(std::vector<SuiteRun>& suite) {
  std::set<std::filesystem::path> included;
  for (const SuiteRun& run : suite) {
    if (run.fault.ok())
      std::ranges::transform(run.flow->included_files, std::inserter(included, included.end()), ShownPath);
  }
  std::erase_if(suite, [&](const SuiteRun& run) { return !run.fault.ok() && included.contains(run.path); });
}

absl::Status CheckVariables(const std::vector<SuiteRun>& suite, const GivenVariables& given) {
  std::set<std::string> known;
  for (const SuiteRun& run : suite) {
    if (!run.fault.ok()) return absl::OkStatus();  // It may have any.
    known.insert(run.flow->variables.begin(), run.flow->variables.end());
  }
  return RefuseUnknownVariables(given, known);
}

}  // namespace

std::string SuiteRun::name() const { return path.string() + VariantSuffix(variant); }

std::string SuiteRun::tape_name() const { return "tape" + VariantSuffix(variant) + ".retake"; }

std::vector<SuiteRun> RunsOfFlow(const std::filesystem::path& path, const v1::Story& story) {
  return RunsOrFault(path, {}, [&](const Flow&) { return std::vector{story}; });
}

absl::StatusOr<std::vector<SuiteRun>> ReadSuite(const std::vector<std::filesystem::path>& paths, FlowPlanner& planner,
                                                const GivenVariables& variables) {
  ASSIGN_OR_RETURN(const std::vector<std::filesystem::path> flows, FindFlows(paths));
  std::vector<SuiteRun> suite;
  std::map<std::filesystem::path, std::filesystem::path> folders;
  std::map<std::string, int> stems;
  for (const std::filesystem::path& flow : flows) {
    if (const auto [owner, fresh] = folders.emplace(GoldenFolder(flow), flow); !fresh) {
      return absl::InvalidArgumentError(
          absl::StrCat(flow.string(), " and ", owner->second.string(), " would share a folder of goldens; rename one"));
    }
    std::string stem = Slug(flow.stem().string());
    if (stem.empty() || stem.size() > kMaxSlugSize) stem = "flow";
    if (const int count = ++stems[stem]; count > 1) absl::StrAppend(&stem, ".", count);
    for (SuiteRun& run : RunsOrFault(flow, variables, [&](const Flow& read) { return ListStories(read, planner); })) {
      run.stem = stem + VariantSuffix(run.variant);
      suite.push_back(std::move(run));
    }
  }
  DropIncludedFiles(suite);
  RETURN_IF_ERROR(CheckVariables(suite, variables));
  return suite;
}

std::filesystem::path ShownPath(const std::filesystem::path& path) {
  std::error_code ignored;
  const std::filesystem::path inside =
      path.lexically_normal().lexically_relative(std::filesystem::current_path(ignored));
  return inside.empty() || *inside.begin() == ".." ? path.lexically_normal() : inside;
}

}  // namespace retake
