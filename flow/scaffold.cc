#include "flow/scaffold.h"

#include <cstddef>
#include <optional>
#include <utility>

#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/strip.h>

#include "base/files.h"
#include "base/json.h"
#include "flow/emit.h"
#include "flow/schema.h"

namespace retake {
namespace {

constexpr size_t kMaxPackageSize = size_t{16} << 20;
constexpr char kSchemaName[] = "retake.schema.json";

constexpr char kFirstFlow[] =
    R"(# `retake check flows` compares each step's picture with its golden, and `retake approve` makes the goldens.
steps:
  - launch: /
    name: home
  # - click: {role: link, name: Pricing}
  # - expect: {role: heading, name: Pricing}
)";

class Project {
 public:
  Project(std::filesystem::path folder, Json package) : folder_(std::move(folder)), package_(std::move(package)) {}

  bool Has(const std::filesystem::path& path) const {
    std::error_code ignored;
    return std::filesystem::exists(folder_ / path, ignored);
  }

  bool Uses(absl::string_view name) const {
    return package_["dependencies"][name].exists() || package_["devDependencies"][name].exists();
  }

  // A package of a workspace has its lock file and its modules above it.
  bool HasAtOrAbove(const std::filesystem::path& name) const {
    std::error_code ignored;
    for (auto folder = std::filesystem::weakly_canonical(folder_, ignored);; folder = folder.parent_path()) {
      if (std::filesystem::exists(folder / name, ignored)) return true;
      if (!folder.has_relative_path() || std::filesystem::exists(folder / ".git", ignored)) return false;
    }
  }

  std::string Manager() const {
    if (HasAtOrAbove("pnpm-lock.yaml")) return "pnpm";
    if (HasAtOrAbove("yarn.lock")) return "yarn";
    return HasAtOrAbove("bun.lock") || HasAtOrAbove("bun.lockb") ? "bun" : "npm";
  }

  // The command of the first usual script that mentions `program`, or nothing.
  std::string ScriptThatRuns(absl::string_view program) const {
    for (const char* name : {"dev", "start", "serve"}) {
      const absl::string_view script = package_["scripts"][name].view();
      const bool serves_a_build = absl::StrContains(script, "next start") || absl::StrContains(script, "vite preview");
      if (!script.empty() && absl::StrContains(script, program) && !serves_a_build &&
          !absl::StrContains(script, "storybook"))
        return absl::StrCat(Manager(), " run ", name);
    }
    return "";
  }

 private:
  std::filesystem::path folder_;
  Json package_;
};

struct FoundSite {
  std::string kind;
  // The line of retake.yaml that names it.
  std::string line;
};

std::optional<FoundSite> FindSite(const Project& project) {
  const auto run = [](const char* kind, const std::string& command, const char* otherwise) {
    return FoundSite{kind, "run: " + yaml::Scalar(command.empty() ? otherwise : command)};
  };
  if (project.Uses("next")) return run("Next.js", project.ScriptThatRuns("next"), "npx next dev");
  // A library may have Vite for its build alone.
  if (project.Uses("vite") && (project.Has("index.html") || project.Uses("@sveltejs/kit")))
    return run("Vite", project.ScriptThatRuns("vite"), "npx vite");
  const bool is_library = project.Has(".storybook") && !project.Has("index.html") && !project.Has("public/index.html");
  if (const std::string command = project.ScriptThatRuns(""); !command.empty() && !is_library)
    return run("a dev server", command, "");
  for (const char* folder : {".", "public", "site", "www", "dist", "build", "_site", "docs", "src"}) {
    if (project.Has(std::filesystem::path(folder) / "index.html"))
      return FoundSite{"a folder of pages", absl::StrCat("serve: ", folder)};
  }
  return std::nullopt;
}

std::string StoriesFlow(const Project& project) {
  constexpr char kBuilt[] = "stories: ../storybook-static\n";
  if (project.Has("storybook-static/index.json"))
    return absl::StrCat("# Checks each story. Run `npx storybook build` before a check.\n", kBuilt);
  return absl::StrCat(
      "# Checks each story. A built Storybook is much faster: run `npx storybook build`, and replace both keys "
      "with\n# ",
      kBuilt, "run: {command: npx storybook dev --ci, folder: ..}\nstories: /\n");
}

std::string SchemaLine(absl::string_view way_up) {
  return absl::StrCat("# yaml-language-server: $schema=", way_up, kSchemaName, "\n");
}

}  // namespace

absl::StatusOr<Scaffold> ScaffoldFor(const std::filesystem::path& folder) {
  if (std::error_code ignored; !std::filesystem::is_directory(folder, ignored))
    return absl::NotFoundError("there is no folder " + folder.string());
  const absl::StatusOr<std::string> text = ReadFile(folder / "package.json", kMaxPackageSize);
  if (!absl::IsNotFound(text.status())) RETURN_IF_ERROR(text.status());
  const absl::StatusOr<Json> package = Json::Parse(absl::StripPrefix(text.value_or("{}"), "\uFEFF"));
  RETURN_IF_ERROR(WithContext(package.status(), (folder / "package.json").string()));

  const Project project(folder, *package);
  const std::optional<FoundSite> site = FindSite(project);
  const bool has_stories = project.Has(".storybook") || project.Has("storybook-static/index.json");
  if (!site && !has_stories) {
    return absl::NotFoundError(folder.string() +
                               " has no index.html, no dev or start script in a package.json, and no .storybook; run "
                               "this in your site's folder");
  }
  Scaffold scaffold;
  const std::filesystem::path flows = kFlowsFolder;
  scaffold.files.push_back(
      {"retake.yaml", absl::StrCat(SchemaLine("./"), "# Defaults for every flow in this folder and below it.\n",
                                   site ? site->line + "\n" : "", "viewport: 1024x720\n")});
  if (site) {
    scaffold.kinds.push_back(site->kind);
    scaffold.files.push_back({flows / "home.yaml", SchemaLine("../") + kFirstFlow});
  }
  if (has_stories) {
    scaffold.kinds.emplace_back("Storybook");
    scaffold.files.push_back({flows / "stories.yaml", SchemaLine("../") + StoriesFlow(project)});
  }
  scaffold.files.push_back({kSchemaName, FlowSchema()});
  const bool needs_packages = (site && site->line.starts_with("run")) || has_stories;
  if (needs_packages && text.ok() && !project.HasAtOrAbove("node_modules") && !project.HasAtOrAbove(".pnp.cjs"))
    scaffold.install_command = project.Manager() + " install";
  return scaffold;
}

}  // namespace retake
