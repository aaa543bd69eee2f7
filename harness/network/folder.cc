#include "harness/network/folder.h"

#include <algorithm>

#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>

#include "base/files.h"
#include "base/percent.h"
#include "harness/network/url.h"
#include "recorder/format.h"

namespace retake {
namespace {

void Reply(Message& message, uint32_t status, const char* phrase, absl::string_view type, std::string body) {
  message.exchange.set_status(status);
  message.exchange.set_status_text(phrase);
  Headers& headers = *message.exchange.mutable_response_headers();
  AddHeader(headers, "Content-Type", absl::StrCat(type, absl::StartsWith(type, "text/") ? "; charset=utf-8" : ""));
  AddHeader(headers, "Content-Length", absl::StrCat(body.size()));
  if (message.exchange.method() != "HEAD") message.response_body = std::move(body);
}

}  // namespace

void AnswerFromFolder(const NetworkOptions& options, Message& message) {
  const std::filesystem::path& folder = options.served_folder;
  const absl::string_view url = message.exchange.url();
  const absl::string_view bare = WithoutQuery(url);
  const std::string decoded = PercentDecoded(bare.substr(OriginOf(url).size()));
  const std::filesystem::path relative = std::filesystem::path(decoded).relative_path();
  if (std::ranges::count(relative, "..") > 0 || absl::StrContains(decoded, '\0')) {
    return Reply(message, 404, "Not Found", "text/plain", "Not found");
  }

  std::error_code ignored;
  std::filesystem::path file = folder / relative;
  // A missing script or image stays a 404.
  const bool has_fallback = !options.fallback_page.empty() && message.exchange.resource_type() == "Document";
  if (std::filesystem::is_directory(file, ignored) &&
      (!has_fallback || std::filesystem::exists(file / "index.html", ignored))) {
    if (!absl::EndsWith(bare, "/")) {
      AddHeader(*message.exchange.mutable_response_headers(), "Location",
                absl::StrCat(bare, "/", url.substr(bare.size())));
      return Reply(message, 301, "Moved Permanently", "text/plain", "");
    }
    file /= "index.html";
  } else if (!std::filesystem::is_regular_file(file, ignored)) {
    file += ".html";
  }
  if (has_fallback && !std::filesystem::is_regular_file(file, ignored)) file = folder / options.fallback_page;
  if (!std::filesystem::is_regular_file(file, ignored))
    return Reply(message, 404, "Not Found", "text/plain", "Not found");
  absl::StatusOr<std::string> content = ReadFile(file, kMaxBlobSize);
  if (!content.ok()) return Reply(message, 500, "Internal Server Error", "text/plain", "The file cannot be read");
  Reply(message, 200, "OK", MediaTypeOf(file.filename().string()), *std::move(content));
}

absl::Status CheckFallbackOption(const std::filesystem::path& folder, const std::filesystem::path& page) {
  if (page.empty()) return absl::OkStatus();
  if (folder.empty()) return absl::InvalidArgumentError("--fallback needs --serve");
  std::error_code ignored;
  const bool is_inside = page.is_relative() && std::ranges::count(page, "..") == 0;
  if (is_inside && std::filesystem::is_regular_file(folder / page, ignored)) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrCat("--fallback: there is no file ", page.string(), " in ", folder.string()));
}

}  // namespace retake
