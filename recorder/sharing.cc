#include "recorder/sharing.h"

#include <algorithm>

#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>

#include "recorder/format.h"
#include "recorder/spelling.h"
#include "recorder/token_search.h"
#include "recorder/transcript_writer.h"

namespace retake {
namespace {

// It is hexadecimal, as many tokens must be.
constexpr absl::string_view kTokenFiller = "facade";
constexpr size_t kStartSize = 6;
// A shorter token is replaced only as a whole word.
constexpr size_t kUnmistakableSize = 16;

bool IsUuid(absl::string_view text) {
  return text.size() == 36 && text[8] == '-' && text[13] == '-' && text[23] == '-';
}

// Keeps what a page may check: a prefix such as "sk_live_", the punctuation, and a UUID's version.
std::string TokenLike(const std::string& token, size_t ordinal) {
  const bool has_letters = std::ranges::any_of(token, absl::ascii_isalpha);
  const std::string filler = absl::StrCat(has_letters ? kTokenFiller : "4907", ordinal);
  const size_t words = std::min(token.find_first_not_of("abcdefghijklmnopqrstuvwxyz_"), token.size() / 3);
  const size_t prefix = token.substr(0, words).rfind('_') + 1;
  // In Base64 these signs are digits like the others.
  const bool is_base64 =
      std::ranges::any_of(token, absl::ascii_isupper) && std::ranges::any_of(token, absl::ascii_islower);
  std::string stand_in = token;
  for (size_t at = prefix, count = 0; at < token.size(); ++at) {
    if (IsUuid(token) && (at == 14 || at == 19)) continue;
    if (absl::ascii_isalnum(token[at]) || (is_base64 && absl::StrContains("-_+/", token[at]))) {
      stand_in[at] = filler[count++ % filler.size()];
    }
  }
  return stand_in;
}

bool IsPicture(const v1::Blob& blob) { return absl::StartsWith(blob.data(), "\x89PNG"); }

absl::Status CopyWithStandIns(const std::filesystem::path& from, const std::filesystem::path& to,
                              const TokenReplacer& replacer) {
  ASSIGN_OR_RETURN(const TranscriptReader reader, TranscriptReader::Open(from));
  uint64_t offset = 0;
  ASSIGN_OR_RETURN(v1::Record record, reader.Read(offset));
  replacer.ReplaceIn(record);
  for (const std::string& stand_in : replacer.stand_ins()) record.mutable_header()->add_token_stand_ins(stand_in);
  ASSIGN_OR_RETURN(const auto writer, TranscriptWriter::Create(to, record.header()));
  absl::flat_hash_map<std::string, std::string> new_ids;
  while (offset < reader.size()) {
    ASSIGN_OR_RETURN(record, reader.Read(offset));
    if (record.has_blob() && !IsPicture(record.blob())) {
      ASSIGN_OR_RETURN(const std::string content, UnpackBlob(record.blob()));
      ASSIGN_OR_RETURN(new_ids[record.blob().id()], writer->AddBlob(replacer.Replace(content), /*compress=*/true));
      continue;
    }
    RewriteTexts(record, [&](absl::string_view text) {
      const auto id = new_ids.find(text);
      return id == new_ids.end() ? replacer.Replace(text) : id->second;
    });
    if (record.has_exchange()) record.mutable_exchange()->clear_tokens();
    if (record.has_stream_event())
      record.mutable_stream_event()->set_data(replacer.Replace(record.stream_event().data()));
    RETURN_IF_ERROR(writer->Append(record));
  }
  return absl::OkStatus();
}

}  // namespace

void RewriteTexts(google::protobuf::Message& message, absl::FunctionRef<std::string(absl::string_view)> rewrite) {
  using Field = google::protobuf::FieldDescriptor;
  const google::protobuf::Reflection& reflection = *message.GetReflection();
  std::vector<const Field*> fields;
  reflection.ListFields(message, &fields);
  for (const Field* field : fields) {
    const bool is_text = field->type() == Field::TYPE_STRING ||
                         (field->containing_type() == v1::Mock::descriptor() && field->type() == Field::TYPE_BYTES);
    if (!is_text && field->type() != Field::TYPE_MESSAGE) continue;
    if (!field->is_repeated() && is_text)
      reflection.SetString(&message, field, rewrite(reflection.GetString(message, field)));
    if (!field->is_repeated() && !is_text) RewriteTexts(*reflection.MutableMessage(&message, field), rewrite);
    for (int index = 0; field->is_repeated() && index < reflection.FieldSize(message, field); ++index) {
      if (is_text) {
        reflection.SetRepeatedString(&message, field, index,
                                     rewrite(reflection.GetRepeatedString(message, field, index)));
      } else {
        RewriteTexts(*reflection.MutableRepeatedMessage(&message, field, index), rewrite);
      }
    }
  }
}

absl::StatusOr<TokenReplacer> TokenReplacer::For(const Recording& recording) {
  ASSIGN_OR_RETURN(const FoundTokens found, FindTokens(recording));
  TokenReplacer replacer;
  size_t ordinal = 0;
  for (const std::string& token : found.tokens) {
    const std::string stand_in = TokenLike(token, ++ordinal);
    // A run on a shared tape has stand-ins already.
    const std::string letters = absl::StrReplaceAll(token, {{"-", ""}, {".", ""}, {":", ""}});
    if (absl::StrContains(letters, kTokenFiller) || stand_in == token) continue;
    replacer.Add(token, replacer.stand_ins_.emplace_back(stand_in));
  }
  for (const std::string& envelope : found.envelopes) {
    std::string json;
    if (absl::WebSafeBase64Unescape(envelope, &json))
      replacer.Add(envelope, absl::WebSafeBase64Escape(replacer.Replace(json)));
  }
  return replacer;
}

void TokenReplacer::Add(const std::string& token, const std::string& stand_in) {
  using Escapes = std::vector<std::pair<absl::string_view, absl::string_view>>;
  static const std::vector<Escapes> kEncodings = {
      {},
      {{"+", "%2B"}, {"/", "%2F"}, {"=", "%3D"}, {":", "%3A"}, {"|", "%7C"}},
      {{"+", "%2b"}, {"/", "%2f"}, {"=", "%3d"}, {":", "%3a"}, {"|", "%7c"}},
      {{"/", "\\/"}},
      {{"+", "\\u002B"}},
      {{"=", "\\u003d"}},
      {{"+", "&#43;"}, {"=", "&#61;"}},
      {{"+", "&#x2B;"}}};
  for (const Escapes& escapes : kEncodings) {
    const std::pair way(absl::StrReplaceAll(token, escapes), absl::StrReplaceAll(stand_in, escapes));
    auto& ways = by_start_[way.first.substr(0, kStartSize)];
    if (std::ranges::count(ways, way) > 0) continue;
    ways.insert(std::ranges::find_if(ways, [&](const auto& other) { return other.first.size() < way.first.size(); }),
                way);
  }
}

std::string TokenReplacer::Replace(absl::string_view text) const {
  std::string replaced;
  size_t copied = 0;
  for (size_t at = 0; !by_start_.empty() && at + kStartSize <= text.size(); ++at) {
    const auto ways = by_start_.find(text.substr(at, kStartSize));
    if (ways == by_start_.end()) continue;
    for (const auto& [token, stand_in] : ways->second) {
      if (!absl::StartsWith(text.substr(at), token)) continue;
      if (token.size() < kUnmistakableSize && !IsWholeWord(text.substr(0, at), text.substr(at + token.size())))
        continue;
      absl::StrAppend(&replaced, text.substr(copied, at - copied), stand_in);
      copied = at + token.size();
      at = copied - 1;
      break;
    }
  }
  return absl::StrCat(replaced, text.substr(copied));
}

void TokenReplacer::ReplaceIn(google::protobuf::Message& message) const {
  if (!by_start_.empty()) RewriteTexts(message, [this](absl::string_view text) { return Replace(text); });
}

absl::Status ReplaceTokensInFile(const std::filesystem::path& transcript, const TokenReplacer& replacer) {
  if (replacer.stand_ins().empty()) return absl::OkStatus();
  const std::filesystem::path copy = transcript.string() + ".shared";
  absl::Status status = CopyWithStandIns(transcript, copy, replacer);
  if (status.ok() && rename(copy.c_str(), transcript.c_str()) != 0) status = ErrnoStatus(transcript.string());
  if (status.ok()) return status;
  std::error_code ignored;
  for (const std::filesystem::path& file : {copy, transcript}) std::filesystem::remove(file, ignored);
  return status;
}

absl::StatusOr<std::shared_ptr<const Recording>> OpenForSharing(const std::filesystem::path& transcript) {
  ASSIGN_OR_RETURN(auto recording, Recording::Open(transcript));
  ASSIGN_OR_RETURN(const TokenReplacer replacer, TokenReplacer::For(*recording));
  if (replacer.stand_ins().empty()) return recording;
  return Recording::Open(transcript, [&](v1::Record& record) { replacer.ReplaceIn(record); });
}

}  // namespace retake
