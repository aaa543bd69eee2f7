#include "service/mcp/upload_paths.h"

#include <algorithm>
#include <string>

#include <absl/strings/escaping.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>

#include "base/files.h"
#include "base/text.h"
#include "harness/actions/validate.h"

namespace retake::mcp {
namespace {

namespace fs = std::filesystem;

// The error does not tell a file that is absent from one that is elsewhere.
absl::StatusOr<fs::path> FindAllowed(const std::string& path, const std::vector<fs::path>& folders) {
  if (folders.empty()) {
    return absl::PermissionDeniedError(
        "this server may read no folder: give the file's name and content, or start it with --upload-dir");
  }
  for (const fs::path& folder : folders) {
    std::error_code error;
    const fs::path root = fs::canonical(folder, error);
    fs::path file = error || absl::StrContains(path, '\0') ? fs::path() : fs::canonical(root / path, error);
    if (!error && std::ranges::mismatch(root, file).in1 == root.end() && fs::is_regular_file(file, error)) return file;
  }
  std::string allowed;
  for (const fs::path& folder : folders) absl::StrAppend(&allowed, allowed.empty() ? "" : " or ", folder.string());
  return absl::PermissionDeniedError(absl::StrCat("\"", Shorten(path, 200), "\" is not a file in ", allowed));
}

}  // namespace

absl::StatusOr<JsonArray> LoadUploadPaths(const Json& files, const std::vector<fs::path>& folders) {
  JsonArray loaded;
  size_t room = kMaxUploadSize;
  for (const Json& given : files.items()) {
    const std::string path = given.is_string() ? given.text() : given["path"].text();
    if (path.empty()) {
      loaded.push_back(given.exists() ? given.value() : nullptr);
      continue;
    }
    ASSIGN_OR_RETURN(const fs::path file, FindAllowed(path, folders));
    ASSIGN_OR_RETURN(const std::string content, ReadFile(file, room));
    room -= content.size();
    JsonObject entry = given.is_string() ? JsonObject() : given.value().as_object();
    entry.erase("path");
    entry.emplace("name", ValidUtf8(fs::path(path).filename().string()));
    entry["base64"] = absl::Base64Escape(content);
    loaded.push_back(std::move(entry));
  }
  return loaded;
}

}  // namespace retake::mcp
