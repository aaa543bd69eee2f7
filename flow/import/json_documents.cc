#include "flow/import/json_documents.h"

#include <algorithm>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <boost/json/stream_parser.hpp>

namespace retake::import {
namespace {

// The length of the object or array that begins `text`, going by its brackets alone. npos if it does not end.
absl::StatusOr<size_t> DocumentLength(absl::string_view text) {
  size_t depth = 0;
  bool in_string = false;
  for (size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (in_string) {
      if (c == '\\') ++at;
      if (c == '\n') return at + 1;  // Malformed, as the parser will say.
      in_string = c != '"';
    } else if (c == '"') {
      in_string = true;
    } else if (c == '{' || c == '[') {
      if (++depth > kMaxJsonDepth) {
        return absl::ResourceExhaustedError(absl::StrCat("the JSON is nested more than ", kMaxJsonDepth, " deep"));
      }
    } else if ((c == '}' || c == ']') && --depth == 0) {
      return at + 1;
    }
  }
  return absl::string_view::npos;
}

// How much of a malformed document is sound. All of it, if it is only cut short.
size_t SoundLength(absl::string_view document) {
  boost::json::parse_options options;
  options.max_depth = kMaxJsonDepth;
  boost::json::stream_parser parser({}, options);
  boost::json::error_code error;
  return parser.write_some(document.data(), document.size(), error);
}

size_t CountLines(absl::string_view text) { return std::ranges::count(text, '\n'); }

bool IsLine(absl::string_view place) { return absl::StartsWith(place, "line ") && !absl::StrContains(place, ','); }

}  // namespace

Located Located::operator[](absl::string_view key) const {
  return {json[key], absl::StrCat(place, place.empty() ? "" : IsLine(place) ? ", " : ".", key)};
}

std::vector<Located> Located::items() const {
  std::vector<Located> items;
  for (Json& item : json.items()) {
    items.push_back({std::move(item), absl::StrCat(place, IsLine(place) ? ", [" : "[", items.size(), "]")});
  }
  return items;
}

absl::StatusOr<JsonDocuments> ReadJsonDocuments(absl::string_view text) {
  JsonDocuments read;
  size_t line = 1;
  const auto skip = [&](size_t count) {
    line += CountLines(text.substr(0, count));
    text = absl::ClippedSubstr(text, count);
  };
  while (true) {
    skip(text.find_first_not_of(" \t\r\n,"));
    if (text.empty()) break;
    const std::string place = absl::StrCat("line ", line);
    if (text[0] != '{' && text[0] != '[') {
      return absl::InvalidArgumentError(absl::StrCat(place, ": malformed JSON: expected an object or an array"));
    }
    const absl::StatusOr<size_t> length = DocumentLength(text);
    RETURN_IF_ERROR(WithContext(length.status(), place));
    const absl::string_view document = absl::StripTrailingAsciiWhitespace(text.substr(0, *length));
    absl::StatusOr<Json> json = Json::Parse(document);
    if (json.ok()) {
      read.documents.push_back({*std::move(json), place});
      skip(*length);
      continue;
    }
    const size_t sound = SoundLength(document);
    const bool cut_short = sound == absl::StripTrailingAsciiWhitespace(text).size();
    if (cut_short && !read.documents.empty()) {
      read.torn_place = place;
      break;
    }
    skip(sound);
    return WithContext(cut_short ? absl::InvalidArgumentError("the JSON is cut short") : json.status(),
                       absl::StrCat("line ", line));
  }
  if (read.documents.empty()) return absl::InvalidArgumentError("it is empty");
  if (read.documents.size() == 1 && read.torn_place.empty()) read.documents[0].place.clear();
  return read;
}

std::vector<Located> RowsOf(const std::vector<Located>& documents, absl::string_view key) {
  if (documents.size() > 1) return documents;
  const Located& only = documents[0];
  if (only.json.value().is_array()) return only.items();
  return only.json[key].value().is_array() ? only[key].items() : documents;
}

Json FirstOf(const Json& object, std::initializer_list<absl::string_view> keys) {
  for (const absl::string_view key : keys) {
    if (object[key].exists()) return object[key];
  }
  return {};
}

}  // namespace retake::import
