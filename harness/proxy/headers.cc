#include "harness/proxy/headers.h"

#include <algorithm>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>

namespace retake {

absl::string_view HeaderValue(const Headers& headers, absl::string_view name) {
  for (const v1::HttpHeader& header : headers) {
    if (absl::EqualsIgnoreCase(header.name(), name)) return header.value();
  }
  return "";
}

void AddHeader(Headers& headers, absl::string_view name, absl::string_view value) {
  v1::HttpHeader& header = *headers.Add();
  header.set_name(std::string(name));
  header.set_value(std::string(value));
}

void RemoveHeader(Headers& headers, absl::string_view name) {
  const auto named = [&](const v1::HttpHeader& header) { return absl::EqualsIgnoreCase(header.name(), name); };
  headers.erase(std::remove_if(headers.begin(), headers.end(), named), headers.end());
}

void AddHeaderLine(Headers& headers, absl::string_view line) {
  const bool continues = absl::StartsWith(line, " ") || absl::StartsWith(line, "\t");
  line = absl::StripAsciiWhitespace(line);
  if (continues && !headers.empty()) return absl::StrAppend(headers.rbegin()->mutable_value(), " ", line);
  const size_t colon = line.find(':');
  const absl::string_view name = absl::StripTrailingAsciiWhitespace(line.substr(0, colon));
  const auto is_token = [](char c) { return absl::ascii_isalnum(c) || absl::StrContains("!#$%&'*+-.^_`|~", c); };
  if (colon == absl::string_view::npos || name.empty() || !std::ranges::all_of(name, is_token)) return;
  AddHeader(headers, name, absl::StripLeadingAsciiWhitespace(line.substr(colon + 1)));
}

std::string HeaderLines(const Headers& headers) {
  std::string lines;
  for (const v1::HttpHeader& header : headers) absl::StrAppend(&lines, header.name(), ": ", header.value(), "\r\n");
  return lines + "\r\n";
}

bool IsDownload(const Headers& headers) {
  if (absl::StartsWithIgnoreCase(HeaderValue(headers, "content-disposition"), "attachment")) return true;
  const std::string type = absl::AsciiStrToLower(HeaderValue(headers, "content-type"));
  const auto has = [&](const char* part) { return absl::StrContains(type, part); };
  if (has("text/csv") || has("openxmlformats")) return true;
  return has("application/") && !has("json") && !has("xml") && !has("script");
}

Headers EndToEndHeaders(Headers headers) {
  for (const char* name : {"connection", "keep-alive", "proxy-connection", "proxy-authorization", "transfer-encoding",
                           "upgrade", "te", "content-length"}) {
    RemoveHeader(headers, name);
  }
  return headers;
}

}  // namespace retake
