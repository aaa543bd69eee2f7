#pragma once

// What is made to be committed or shared holds a stand-in for each token that recorder/token_search.h finds.

#include <filesystem>
#include <string>
#include <vector>

#include <absl/container/flat_hash_map.h>
#include <absl/functional/function_ref.h>
#include <google/protobuf/message.h>

#include "base/status.h"
#include "recorder/recording.h"

namespace retake {

// Replaces every string field of a message, however deep, and the body of each mock, with what `rewrite` makes of it.
void RewriteTexts(google::protobuf::Message& message, absl::FunctionRef<std::string(absl::string_view)> rewrite);

// Replaces the tokens of one recording. A stand-in has its token's size and form, and is the same wherever that occurs,
// so the page still runs on a tape that holds them.
class TokenReplacer {
 public:
  // Replaces nothing.
  TokenReplacer() = default;
  static absl::StatusOr<TokenReplacer> For(const Recording& recording);

  std::string Replace(absl::string_view text) const;
  void ReplaceIn(google::protobuf::Message& message) const;

  const std::vector<std::string>& stand_ins() const { return stand_ins_; }

 private:
  void Add(const std::string& token, const std::string& stand_in);

  // Each way to write a token and its stand-in, by the token's first bytes. The longest comes first.
  absl::flat_hash_map<std::string, std::vector<std::pair<std::string, std::string>>> by_start_;
  std::vector<std::string> stand_ins_;
};

// Rewrites a finished transcript, with `replacer`'s stand-ins. A failure removes the file.
absl::Status ReplaceTokensInFile(const std::filesystem::path& transcript, const TokenReplacer& replacer);

// Opens a transcript for a card or an export. Its steps and exchanges have stand-ins, and its blobs are as they were.
absl::StatusOr<std::shared_ptr<const Recording>> OpenForSharing(const std::filesystem::path& transcript);

}  // namespace retake
