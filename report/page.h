#pragma once

// The HTML around the card. A page is data and one script; card/pages/ builds all that is seen.

#include <string>

#include <absl/container/flat_hash_set.h>
#include <absl/strings/string_view.h>

#include "retake/v1/transcript.pb.h"

namespace retake {

// One script that defines <retake-card>.
absl::string_view CardScript();

// A JSON string that holds `text`.
std::string JsonString(absl::string_view text);

// One line of JSON, with the fields named as in the .proto files.
std::string JsonLine(const google::protobuf::Message& message);

// Takes out what the card does not show and a shared page should not carry, such as a launch's cookies.
void TrimForCard(v1::Action& action);
void TrimForCard(v1::Step& step);
v1::Header HeaderForCard(const v1::Header& header);

class Page {
 public:
  // `kind` names the function of card/pages/main.js that builds it.
  explicit Page(absl::string_view kind);

  // Puts a picture into the page, once however often it is added, and returns the id by which the script finds it.
  std::string AddPicture(absl::string_view content);

  // Gives the script a value, which is JSON.
  void AddData(absl::string_view name, absl::string_view json);

  std::string Render() &&;

 private:
  std::string html_;
  std::string data_;
  absl::flat_hash_set<std::string> picture_ids_;
};

}  // namespace retake
