#include "flow/site_reader.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/strip.h>

#include "flow/values.h"
#include "harness/network/url.h"

namespace retake::yaml {
namespace {

absl::Status ReadServe(const Node& entry, Flow& flow) {
  const Node* folder = entry.is_map() ? entry.Find("folder") : &entry;
  for (const Node& part : entry.children) {
    if (entry.is_map() && !part.Is("folder") && !part.Is("fallback"))
      return part.Unknown("key", part.key, {"folder", "fallback"});
  }
  if (folder == nullptr) return entry.Error("serve needs a folder, as in {folder: dist, fallback: index.html}");
  ASSIGN_OR_RETURN(flow.serve, ReadExistingPath(*folder, std::filesystem::file_type::directory));
  const Node* fallback = entry.Find("fallback");
  if (fallback == nullptr) return absl::OkStatus();
  ASSIGN_OR_RETURN(const std::string name, ReadText(*fallback));
  flow.fallback_page =
      std::filesystem::path(absl::StrReplaceAll(name, {{"\\", "/"}})).relative_path().lexically_normal();
  std::error_code ignored;
  if (std::filesystem::is_regular_file(flow.serve / flow.fallback_page, ignored) && *flow.fallback_page.begin() != "..")
    return absl::OkStatus();
  return fallback->Error(absl::StrCat("fallback: there is no file ", name, " in ", flow.serve.string()));
}

absl::Status ReadRun(const Node& entry, Flow& flow) {
  flow.run_folder = (entry.file->parent_path() / ".").lexically_normal();
  if (!entry.is_map()) {
    ASSIGN_OR_RETURN(flow.run, ReadText(entry));
  }
  for (const Node& part : entry.children) {
    if (part.Is("folder")) {
      ASSIGN_OR_RETURN(flow.run_folder, ReadExistingPath(part, std::filesystem::file_type::directory));
    } else if (part.Is("command")) {
      ASSIGN_OR_RETURN(flow.run, ReadText(part));
    } else {
      return part.Unknown("key", part.key, {"command", "folder"});
    }
  }
  return flow.run.empty() ? entry.Expected("a command") : absl::OkStatus();
}

// People name a Storybook by any of its pages, or paste the address of a story.
absl::Status ReadStorybook(Node entry, Flow& flow) {
  if (!entry.is_scalar()) return entry.Expected("a built Storybook's folder, or a running one's URL");
  absl::string_view place = absl::StripAsciiWhitespace(entry.text);
  const bool is_url =
      absl::StrContains(place, "://") || absl::StartsWith(place, "localhost:") || absl::StartsWith(place, "127.0.0.1:");
  if (is_url) place = WithoutQuery(place);
  for (const char* page : {"index.json", "index.html", "iframe.html"}) absl::ConsumeSuffix(&place, page);
  entry.text = place.empty() && !entry.text.empty() ? "." : std::string(place);
  if (is_url) flow.base_url = entry.text;
  // The root of what `run` serves.
  if (is_url || entry.text == "/") return absl::OkStatus();
  ASSIGN_OR_RETURN(flow.serve, ReadPath(entry));
  std::error_code ignored;
  if (std::filesystem::is_regular_file(flow.serve / "index.json", ignored)) return absl::OkStatus();
  return entry.Error(
      absl::StrCat("stories: there is no index.json in ", flow.serve.string(), "; run `storybook build` first"));
}

}  // namespace

absl::Status ReadSite(const Node& entry, Flow& flow) {
  if (entry.Is("serve")) {
    RETURN_IF_ERROR(ReadServe(entry, flow));
  } else if (entry.Is("base_url")) {
    ASSIGN_OR_RETURN(flow.base_url, ReadText(entry));
  } else {
    RETURN_IF_ERROR(entry.Is("run") ? ReadRun(entry, flow) : ReadStorybook(entry, flow));
  }
  if (flow.serve.empty() || (flow.run.empty() && flow.base_url.empty())) return absl::OkStatus();
  return entry.Error("serve cannot go with run or base_url; keep one");
}

}  // namespace retake::yaml
