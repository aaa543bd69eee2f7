#include "report/page.h"

#include <absl/strings/escaping.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>
#include <boost/json/serialize.hpp>
#include <google/protobuf/util/json_util.h>

#include "card/card.js.h"
#include "card/pages/main.js.h"
#include "recorder/format.h"

namespace retake {
namespace {

// Only our own script runs, it cannot turn text into markup, and nothing is loaded from another origin.
std::string ContentSecurityPolicy() {
  const std::string hash = absl::Base64Escape(absl::HexStringToBytes(BlobId(embedded::kMainJs)));
  return absl::StrCat("default-src 'none'; img-src 'self' data:; connect-src 'self'; base-uri 'none'; ",
                      "require-trusted-types-for 'script'; script-src 'sha256-", hash, "'");
}

}  // namespace

absl::string_view CardScript() { return embedded::kCardJs; }

std::string JsonString(absl::string_view text) {
  return boost::json::serialize(boost::json::string_view(text.data(), text.size()));
}

std::string JsonLine(const google::protobuf::Message& message) {
  google::protobuf::util::JsonPrintOptions options;
  options.preserve_proto_field_names = true;
  std::string json;
  // A stranger's file can hold what JSON cannot, such as a timestamp past the year 9999.
  return google::protobuf::util::MessageToJsonString(message, &json, options).ok() ? json : "{}";
}

void TrimForCard(v1::Action& action) {
  if (action.has_launch()) action.mutable_launch()->clear_settings();
}

void TrimForCard(v1::Step& step) {
  if (step.has_action()) TrimForCard(*step.mutable_action());
  if (step.has_screenshot()) step.mutable_screenshot()->clear_data();
  if (step.has_timing()) step.mutable_timing()->clear_started_at();
  step.clear_text();
}

v1::Header HeaderForCard(const v1::Header& header) {
  v1::Header shown;
  *shown.mutable_created_at() = header.created_at();
  *shown.mutable_parent() = header.parent();
  shown.mutable_environment()->set_browser(header.environment().browser());
  shown.mutable_settings()->set_clock(header.settings().clock());
  return shown;
}

Page::Page(absl::string_view kind) : data_(absl::StrCat("{\"kind\":", JsonString(kind))) {
  html_ = absl::StrCat(R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content=")",
                       ContentSecurityPolicy(), R"(">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<meta name="referrer" content="no-referrer">
<link rel="icon" href="data:,">
<title>Retake</title>
<body>
<noscript>This page needs JavaScript. If a CI server blocks it, download the file and open that.</noscript>
)");
}

std::string Page::AddPicture(absl::string_view content) {
  std::string id = BlobId(content);
  // As inert text, a picture costs the browser nothing until it is shown.
  if (picture_ids_.insert(id).second) {
    absl::StrAppend(&html_, R"(<script type="text/plain" id=")", id, "\">", absl::Base64Escape(content), "</script>\n");
  }
  return id;
}

void Page::AddData(absl::string_view name, absl::string_view json) {
  absl::StrAppend(&data_, ",", JsonString(name), ":", json);
}

std::string Page::Render() && {
  // In JSON, "<" stands only inside strings, where its escape means the same and cannot end the element.
  absl::StrAppend(&html_, R"(<script type="application/json" id="data">)",
                  absl::StrReplaceAll(data_, {{"<", "\\u003c"}}), "}</script>\n", R"(<script type="module">)",
                  embedded::kMainJs, "</script>\n");
  return std::move(html_);
}

}  // namespace retake
