#include "check/find.h"

#include <algorithm>
#include <set>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>

#include "base/files.h"
#include "check/manifest.h"
#include "flow/node.h"
#include "flow/reader.h"

namespace retake {
namespace {

// Whether an entry holds steps, under whatever key. One that begins with "x-" holds them for others to use.
bool HoldsSteps(const yaml::Node& entry) {
  return !entry.key.starts_with("x-") && entry.is_list() && !entry.children.empty() &&
         entry.children.front().Find("launch") != nullptr;
}

std::string EndingOf(const std::filesystem::path& path) { return absl::AsciiStrToLower(path.extension().string()); }

// A typing slip must not drop a flow from a check. So a file counts if it has goldens, or seems to have steps.
bool IsFlowFile(const std::filesystem::path& path) {
  if (!HasFlowEnding(path)) return false;
  const std::string folder = GoldenFolder(path);
  std::error_code ignored;
  const auto has = [&](const std::string& rest) { return std::filesystem::exists(folder + rest, ignored); };
  const bool has_goldens = has(absl::StrCat("/", kManifestName));
  // Many tools write JSON with steps, so there only the goldens count, unless they are those of a YAML file.
  if (EndingOf(path) == ".json") return has_goldens && !has(".yaml") && !has(".yml");
  if (has_goldens) return true;
  const absl::StatusOr<std::string> text = ReadFile(path, kMaxFlowSize);
  if (!text.ok()) return true;
  const absl::StatusOr<yaml::Node> root = yaml::Parse(*text, path);
  if (root.ok()) {
    if (root->Find("params") != nullptr) return false;  // It is there to be included.
    // Other tools keep lists under this key.
    const yaml::Node* stories = root->Find("stories");
    return root->Find("steps") != nullptr || (stories != nullptr && stories->children.empty()) ||
           std::ranges::any_of(root->children, HoldsSteps);
  }
  const std::string lines = absl::StrCat("\n", absl::AsciiStrToLower(*text));
  return absl::StrContains(lines, "\nsteps") || absl::StrContains(lines, "\uFEFFsteps") ||
         absl::StrContains(lines, "\"steps\"") || absl::StrContains(lines, "\nstories:");
}

// Links are followed, but never into a folder that is being searched already or that holds one.
absl::Status FindInFolder(const std::filesystem::path& folder, std::vector<std::filesystem::path> above,
                          std::vector<std::filesystem::path>& flows) {
  std::error_code error;
  const std::filesystem::path real = std::filesystem::canonical(folder, error);
  const auto lies_in_it = [&](const std::filesystem::path& other) {
    return std::ranges::mismatch(real, other).in1 == real.end();
  };
  RETURN_IF_ERROR(absl::ErrnoToStatus(error.value(), folder.string()));
  if (std::ranges::any_of(above, lies_in_it)) return absl::OkStatus();
  above.push_back(real);
  for (std::filesystem::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error)) {
    const std::string name = entry->path().filename();
    if (name.starts_with('.') || name == "node_modules") continue;
    std::error_code ignored;
    if (entry->is_directory(ignored)) {
      RETURN_IF_ERROR(FindInFolder(entry->path(), above, flows));
    } else if ((entry->is_regular_file(ignored) || !entry->exists(ignored)) && IsFlowFile(entry->path())) {
      flows.push_back(entry->path().lexically_normal());
    }
  }
  return absl::ErrnoToStatus(error.value(), folder.string());
}

}  // namespace

bool HasFlowEnding(const std::filesystem::path& path) {
  const std::string ending = EndingOf(path);
  return ending == ".yaml" || ending == ".yml" || ending == ".json";
}

absl::StatusOr<std::vector<std::filesystem::path>> FindFlows(const std::vector<std::filesystem::path>& paths) {
  std::vector<std::filesystem::path> flows;
  std::error_code error;
  for (const std::filesystem::path& path : paths) {
    const size_t before = flows.size();
    if (std::filesystem::is_directory(path, error)) {
      RETURN_IF_ERROR(FindInFolder(path, {}, flows));
    } else {
      RETURN_IF_ERROR(absl::ErrnoToStatus(error.value(), path.string()));
      flows.push_back(path.lexically_normal());
    }
    if (flows.size() > before) continue;
    return absl::NotFoundError(
        absl::StrCat(path.string(), ": no flows there (YAML files with a top-level \"steps\" or \"stories\")"));
  }
  std::ranges::sort(flows);
  std::set<std::filesystem::path> seen;
  std::erase_if(flows, [&](const std::filesystem::path& flow) {
    // A flow's goldens lie beside the link to it, but a linked folder has the same ones as its target.
    const std::filesystem::path whole = std::filesystem::absolute(flow, error);
    return !seen.insert(std::filesystem::weakly_canonical(whole.parent_path(), error) / whole.filename()).second;
  });
  return flows;
}

}  // namespace retake
