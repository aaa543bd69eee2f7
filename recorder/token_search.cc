#include "recorder/token_search.h"

#include <algorithm>
#include <set>

#include <absl/container/flat_hash_set.h>
#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>
#include <absl/strings/match.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <xxhash.h>

#include "base/percent.h"
#include "base/protobuf.h"
#include "recorder/spelling.h"

namespace retake {
namespace {

// A JSON object in Base64 begins so, and so does a JWT.
constexpr absl::string_view kEncodedJson = "eyJ";
constexpr size_t kShortestToken = 6;
// A value of this size needs no name that says it is a token.
constexpr size_t kLongToken = 16;

bool IsBase64Url(char c) { return absl::ascii_isalnum(c) || c == '-' || c == '_'; }
bool IsTokenCharacter(char c) { return IsBase64Url(c) || absl::StrContains(".~+/=|:%", c); }

absl::string_view RunOf(absl::string_view text, bool (*belongs)(char)) {
  return text.substr(0, std::ranges::find_if_not(text, belongs) - text.begin());
}

// A word, a date or an address is none, and to replace one would change what the page shows.
bool CouldBeToken(absl::string_view value) {
  if (value.size() < kShortestToken || !std::ranges::all_of(value, IsTokenCharacter) ||
      absl::StrContains(value, "://") || value.front() == '/') {
    return false;
  }
  if (std::ranges::none_of(value, absl::ascii_isalpha)) return value.size() >= kLongToken;
  const bool has_parts = value.find_first_of("-_") != value.npos && value.size() >= 2 * kShortestToken;
  return value.size() >= kLongToken || has_parts || std::ranges::any_of(value, absl::ascii_isdigit);
}

bool LooksRandom(absl::string_view value) {
  const auto changes = [](char a, char b) {
    return absl::ascii_isalnum(a) && absl::ascii_isalnum(b) && absl::ascii_isdigit(a) != absl::ascii_isdigit(b);
  };
  size_t count = 0;
  for (size_t at = 1; at < value.size(); ++at) count += changes(value[at - 1], value[at]) ? 1 : 0;
  return value.size() >= kLongToken && count >= 4;
}

bool HasOneOf(absl::string_view name, std::initializer_list<absl::string_view> words) {
  const std::string lower = absl::AsciiStrToLower(name);
  return std::ranges::any_of(words, [&](absl::string_view word) { return absl::StrContains(lower, word); });
}

// For a cookie, a header or an item of storage, whose value no page shows.
bool NamesCredential(absl::string_view name) {
  return HasOneOf(name,
                  {"sess", "sid", "token", "auth", "jwt", "remember", "csrf", "xsrf", "apikey", "api-key", "api_key"});
}

// For a key in JSON or in a query, where most values are content.
bool IsCredentialKey(absl::string_view key, absl::string_view value) {
  const std::string folded = absl::StrReplaceAll(absl::AsciiStrToLower(key), {{"_", ""}, {"-", ""}});
  static const std::set<std::string> kKeys = {"accesstoken",  "refreshtoken", "idtoken",   "authtoken",   "bearertoken",
                                              "sessiontoken", "apitoken",     "sessionid", "clientsecret"};
  return kKeys.contains(folded) || (folded == "token" && (LooksRandom(value) || value.size() >= kLongToken + 4));
}

// The tokens that a header holds, JWTs aside.
std::vector<std::string> TokensInHeader(absl::string_view header, absl::string_view value) {
  std::vector<std::string> tokens;
  const bool sets_cookie = absl::EqualsIgnoreCase(header, "set-cookie");
  if (sets_cookie || absl::EqualsIgnoreCase(header, "cookie")) {
    for (const absl::string_view cookie : absl::StrSplit(sets_cookie ? value.substr(0, value.find(';')) : value, ';')) {
      const std::pair<absl::string_view, absl::string_view> parts = absl::StrSplit(cookie, absl::MaxSplits('=', 1));
      const std::string content = PercentDecoded(absl::StripSuffix(absl::StripPrefix(parts.second, "\""), "\""));
      if (NamesCredential(parts.first) || LooksRandom(content)) tokens.push_back(content);
    }
  } else if (IsCredentialHeader(header)) {
    tokens.emplace_back(value.substr(value.rfind(' ') + 1));
  }
  std::erase_if(tokens, [](const std::string& token) { return !CouldBeToken(token); });
  return tokens;
}

// The signature of the JWT with which `text` begins. Empty if there is none.
absl::string_view JwtSignature(absl::string_view text) {
  const std::vector<absl::string_view> parts =
      absl::StrSplit(RunOf(text, [](char c) { return IsBase64Url(c) || c == '.'; }), '.');
  if (parts.size() < 3) return "";
  // An encrypted one has five parts, and the last seals it.
  return parts.size() == 5 && !parts[4].empty() ? parts[4] : parts[2];
}

class TokenSearch {
 public:
  void Expect(const v1::TokenMark& mark) {
    if (mark.size() == 0) return;
    marked_sizes_.insert(mark.size());
    marked_hashes_.insert(mark.hash());
  }

  void InHeader(absl::string_view name, absl::string_view value) {
    InText(PercentDecoded(value));
    for (const std::string& token : TokensInHeader(name, value)) {
      if (!OpenEnvelope(token)) Add(token);
    }
  }

  void InStorage(const v1::StorageState& state) {
    for (const v1::Cookie& cookie : state.cookies()) InHeader("cookie", cookie.name() + "=" + cookie.value());
    for (const v1::OriginStorage& origin : state.origins()) {
      for (const v1::StorageItem& item : origin.local_storage()) {
        const absl::string_view value = absl::StripSuffix(absl::StripPrefix(item.value(), "\""), "\"");
        if (NamesCredential(item.name()) && CouldBeToken(value) && !OpenEnvelope(value)) Add(value);
        InText(item.value());
      }
      for (const auto& database : origin.indexed_db()) InText(ToJson(database));
    }
  }

  // In code, a name beside a value proves nothing.
  void InText(absl::string_view text, bool is_code = false) {
    for (size_t at = text.find(kEncodedJson); at != text.npos; at = text.find(kEncodedJson, at)) {
      if (const absl::string_view signature = JwtSignature(text.substr(at)); signature.size() >= kShortestToken) {
        Add(signature);
      }
      at += RunOf(text.substr(at), IsBase64Url).size();
    }
    if (!is_code) FindByKey(text);
    if (!marked_sizes_.empty()) FindMarked(text);
  }

  FoundTokens found() && { return std::move(found_); }

 private:
  // A JWT keeps all but its signature, since the page reads the rest.
  void Add(absl::string_view token) {
    const size_t jwt = token.find(kEncodedJson);
    if (jwt != token.npos && JwtSignature(token.substr(jwt)).size() >= kShortestToken) return;
    if (seen_.emplace(token).second) found_.tokens.emplace_back(token);
  }

  bool OpenEnvelope(absl::string_view value) {
    const absl::string_view encoded = value.substr(std::min(value.find(kEncodedJson), value.size()));
    std::string json;
    if (encoded.empty() || !absl::WebSafeBase64Unescape(encoded, &json)) return false;
    TokenSearch inside;
    inside.InText(json);
    for (const std::string& token : inside.found_.tokens) Add(token);
    if (inside.found_.tokens.empty()) return false;
    // A mark must not make a token of the whole.
    seen_.emplace(value);
    found_.envelopes.emplace_back(encoded);
    return true;
  }

  // As in `"access_token": "..."` or `access_token=...`.
  void FindByKey(absl::string_view text) {
    for (size_t at = 0; at < text.size(); ++at) {
      const absl::string_view key = RunOf(text.substr(at), IsBase64Url);
      at += key.size();
      if (key.size() < std::size("token") - 1 || at == text.size() || !absl::StrContains("=\\\"", text[at])) continue;
      const size_t start = std::min(text.find_first_not_of("=\\\": ", at), text.size());
      if (text.substr(at, start - at).find_first_of("=:") == text.npos) continue;
      const absl::string_view value = RunOf(text.substr(start), IsTokenCharacter);
      if (CouldBeToken(value) && IsCredentialKey(key, value)) Add(PercentDecoded(value));
    }
  }

  void FindMarked(absl::string_view escaped) {
    const std::string text = absl::StrReplaceAll(
        escaped,
        {{"\\/", "/"}, {"\\u002B", "+"}, {"\\u003d", "="}, {"%2B", "+"}, {"%2F", "/"}, {"%3D", "="}, {"%3A", ":"}});
    for (size_t at = 0; at < text.size(); ++at) {
      const absl::string_view run = RunOf(absl::string_view(text).substr(at), IsTokenCharacter);
      for (size_t start = 0; start + *marked_sizes_.begin() <= run.size(); ++start) {
        if (!IsWholeWord(run.substr(0, start), "")) continue;
        for (const size_t size : marked_sizes_) {
          if (start + size > run.size()) break;
          if (marked_hashes_.contains(XXH3_64bits(&run[start], size))) Add(run.substr(start, size));
        }
      }
      at += run.size();
    }
  }

  std::set<size_t> marked_sizes_;
  absl::flat_hash_set<uint64_t> marked_hashes_;
  absl::flat_hash_set<std::string> seen_;
  FoundTokens found_;
};

}  // namespace

bool IsCredentialHeader(absl::string_view name) {
  return NamesCredential(name) && !HasOneOf(name, {"authenticate", "access-control"});
}

std::vector<v1::TokenMark> MarkTokens(absl::string_view header, absl::string_view value) {
  std::vector<v1::TokenMark> marks;
  // A password could be guessed from its mark.
  if (!absl::StartsWithIgnoreCase(value, "basic ")) {
    for (const std::string& token : TokensInHeader(header, value)) {
      marks.emplace_back().set_size(token.size());
      marks.back().set_hash(XXH3_64bits(token.data(), token.size()));
    }
  }
  const bool names_user = absl::EqualsIgnoreCase(header, "cookie") || absl::EqualsIgnoreCase(header, "authorization");
  if (marks.empty() && names_user && !value.empty()) marks.emplace_back();
  return marks;
}

absl::StatusOr<FoundTokens> FindTokens(const Recording& recording) {
  TokenSearch search;
  for (const v1::Step& step : recording.steps()) search.InStorage(step.action().launch().settings().storage_state());
  for (const v1::Exchange& exchange : recording.exchanges()) {
    for (const v1::HttpHeader& header : exchange.response_headers()) search.InHeader(header.name(), header.value());
    for (const v1::TokenMark& mark : exchange.tokens()) search.Expect(mark);
  }
  absl::flat_hash_set<std::string> searched = {""};
  const auto in_blob = [&](const std::string& id, bool is_code) -> absl::Status {
    if (!searched.insert(id).second) return absl::OkStatus();
    ASSIGN_OR_RETURN(const std::string content, recording.ReadBlob(id));
    search.InText(content, is_code);
    return absl::OkStatus();
  };
  for (const v1::Exchange& exchange : recording.exchanges()) {
    search.InText(exchange.url());
    for (const auto* headers : {&exchange.request_headers(), &exchange.response_headers()}) {
      for (const v1::HttpHeader& header : *headers) search.InHeader(header.name(), header.value());
    }
    const std::string& type = exchange.resource_type();
    RETURN_IF_ERROR(in_blob(exchange.request_body_id(), /*is_code=*/false));
    if (type == "Image" || type == "Font" || type == "Media") continue;
    RETURN_IF_ERROR(in_blob(exchange.response_body_id(), type == "Script" || type == "Stylesheet"));
  }
  for (const v1::StreamEvent& event : recording.stream_events()) {
    search.InText(event.data());
    RETURN_IF_ERROR(in_blob(event.data_id(), /*is_code=*/false));
  }
  for (const v1::Step& step : recording.steps()) {
    search.InText(step.url());
    search.InText(ToJson(step.action()));
    for (const v1::LogEntry& entry : step.logs()) search.InText(entry.text());
    for (const v1::Event& event : step.events()) search.InText(event.text());
  }
  return std::move(search).found();
}

}  // namespace retake
