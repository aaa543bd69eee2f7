#include "harness/network/http.h"

#include <algorithm>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <boost/beast/http/status.hpp>

#include "base/text.h"

namespace retake {

bool IsAside(absl::string_view resource_type) {
  constexpr absl::string_view kAsides[] = {"Ping", "Preflight", "Other", "CSPViolationReport", "Manifest", "Prefetch"};
  return std::ranges::count(kAsides, resource_type) > 0;
}

bool Message::is_download() const {
  if (exchange.resource_type() != "Document" || exchange.status() / 100 != 2 || exchange.status() == 204) return false;
  return IsDownload(exchange.response_headers());
}

std::string Message::Excerpt() const {
  // Far more than is shown, so that no secret is cut before it has been hidden.
  constexpr size_t kExcerptSize = 20'000;
  const std::string start = response_body.substr(0, kExcerptSize);
  const bool is_page = absl::StrContains(HeaderValue(exchange.response_headers(), "content-type"), "html");
  const bool is_data = exchange.resource_type() == "Fetch" || exchange.resource_type() == "XHR";
  if (absl::StrContains(start, '\0') || (is_page && !is_data)) return "";
  std::string excerpt = ValidUtf8(start);
  std::ranges::replace_if(excerpt, absl::ascii_iscntrl, ' ');
  absl::RemoveExtraAsciiWhitespace(&excerpt);
  return excerpt;
}

std::string ReasonPhrase(uint32_t status) {
  const boost::beast::http::status known = boost::beast::http::int_to_status(status);
  return known == boost::beast::http::status::unknown ? "" : std::string(boost::beast::http::obsolete_reason(known));
}

absl::string_view MediaTypeOf(absl::string_view name) {
  constexpr std::pair<const char*, const char*> kTypes[] = {
      {".html", "text/html"},       {".htm", "text/html"},         {".css", "text/css"},
      {".js", "text/javascript"},   {".mjs", "text/javascript"},   {".json", "application/json"},
      {".map", "application/json"}, {".wasm", "application/wasm"}, {".webmanifest", "application/manifest+json"},
      {".xml", "application/xml"},  {".pdf", "application/pdf"},   {".zip", "application/zip"},
      {".txt", "text/plain"},       {".md", "text/markdown"},      {".csv", "text/csv"},
      {".vtt", "text/vtt"},         {".svg", "image/svg+xml"},     {".png", "image/png"},
      {".jpg", "image/jpeg"},       {".jpeg", "image/jpeg"},       {".gif", "image/gif"},
      {".webp", "image/webp"},      {".avif", "image/avif"},       {".ico", "image/x-icon"},
      {".woff2", "font/woff2"},     {".woff", "font/woff"},        {".ttf", "font/ttf"},
      {".otf", "font/otf"},         {".mp4", "video/mp4"},         {".webm", "video/webm"},
      {".mp3", "audio/mpeg"},       {".ogg", "audio/ogg"},         {".wav", "audio/wav"}};
  for (const auto& [ending, type] : kTypes) {
    if (absl::EndsWithIgnoreCase(name, ending)) return type;
  }
  return "application/octet-stream";
}

}  // namespace retake
