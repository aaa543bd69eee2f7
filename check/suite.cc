#include "check/suite.h"

#include <map>
#include <set>

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>

#include "check/find.h"
#include "check/manifest.h"
#include "flow/reader.h"
#include "flow/resolve.h"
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

// The names of the goldens, without a variant or an ending.
absl::StatusOr<std::vector<std::string>> GoldenStems(const Flow& flow) {
  std::vector<std::string> stems(flow.steps.size());
  std::map<std::string, size_t> owners;
  for (size_t i = 0, index = 0; i < stems.size(); ++i) {
    const FlowStep& step = flow.steps[i];
    const bool closes = step.action.has_close();
    if (!closes || !flow.steps[i - 1].action.has_close()) ++index;  // A second close is no step.
    if (closes || !step.pictures.compare.value_or(flow.pictures.compare.value_or(true))) continue;
    stems[i] = step.name.empty() ? absl::StrFormat("%03d", index) : Slug(step.name);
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
  std::vector<std::pair<std::string, v1::Settings>> variants;
  for (size_t i = 0; i < std::max<size_t>(1, flow.viewports.size()); ++i) {
    for (size_t j = 0; j < std::max<size_t>(1, flow.color_schemes.size()); ++j) {
      std::vector<std::string> words;
      v1::Settings settings;
      if (!flow.viewports.empty()) {
        *settings.mutable_viewport() = flow.viewports[i];
        words.push_back(absl::StrCat(flow.viewports[i].width(), "x", flow.viewports[i].height()));
      }
      if (!flow.color_schemes.empty()) {
        settings.set_color_scheme(flow.color_schemes[j]);
        words.emplace_back(flow.color_schemes[j] == v1::COLOR_SCHEME_DARK ? "dark" : "light");
      }
      variants.emplace_back(absl::StrJoin(words, "-"), std::move(settings));
    }
  }
  return variants;
}

absl::StatusOr<std::vector<SuiteRun>> ReadRuns(const std::filesystem::path& path) {
  if (!HasFlowEnding(path))
    return absl::InvalidArgumentError(path.string() + ": to have goldens, a flow must end in .yaml, .yml or .json");
  ASSIGN_OR_RETURN(Flow flow, ReadFlow(path));
  ASSIGN_OR_RETURN(const std::vector<std::string> stems, GoldenStems(flow));
  const SuiteRun common{.path = path,
                        .flow = std::make_shared<const Flow>(flow),
                        .fingerprint = BlobId(FlowToYaml(flow, path.parent_path())).substr(0, 16)};
  std::vector<SuiteRun> runs;
  for (auto& [variant, settings] : Variants(flow)) {
    SuiteRun& run = runs.emplace_back(common);
    run.variant = variant;
    run.keys = StepKeys(flow, stems);
    run.settings = std::move(settings);
    for (const std::string& stem : stems)
      run.goldens.push_back(stem.empty() ? "" : stem + VariantSuffix(variant) + ".png");
  }
  return runs;
}

}  // namespace

std::string SuiteRun::name() const { return path.string() + VariantSuffix(variant); }

std::string SuiteRun::tape_name() const { return "tape" + VariantSuffix(variant) + ".retake"; }

std::vector<SuiteRun> RunsOfFlow(const std::filesystem::path& path) {
  absl::StatusOr<std::vector<SuiteRun>> runs = ReadRuns(ShownPath(path));
  return runs.ok() ? *std::move(runs) : std::vector<SuiteRun>{{.path = ShownPath(path), .fault = runs.status()}};
}

absl::StatusOr<std::vector<SuiteRun>> ReadSuite(const std::vector<std::filesystem::path>& paths) {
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
    for (SuiteRun& run : RunsOfFlow(flow)) {
      run.stem = stem + VariantSuffix(run.variant);
      suite.push_back(std::move(run));
    }
  }
  return suite;
}

std::filesystem::path ShownPath(const std::filesystem::path& path) {
  std::error_code ignored;
  const std::filesystem::path inside =
      path.lexically_normal().lexically_relative(std::filesystem::current_path(ignored));
  return inside.empty() || *inside.begin() == ".." ? path.lexically_normal() : inside;
}

}  // namespace retake
