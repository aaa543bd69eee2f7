#include "flow/import/playwright_calls.h"

#include <map>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>

#include "harness/actions/vocabulary.h"

namespace retake::import {
namespace {

// Reads the DOM snapshots of one frame, in order. A node is a text, or [tag, attributes, children...], or [[n, i]],
// which stands for the i-th node, in post-order, that was written out n snapshots ago.
class SnapshotReader {
 public:
  // If `call` is given, tells it of the element that the snapshot marks as its target.
  void Read(const Json& html, PlaywrightCall* call) {
    tags_.emplace_back();
    Visit(html, "", "html", call);
  }

 private:
  // Empty for a text.
  std::string TagOf(const Json& node) const {
    const std::vector<Json> parts = node.items();
    if (parts.empty()) return "";
    const std::vector<Json> reference = parts[0].items();
    if (reference.size() != 2) return absl::AsciiStrToLower(parts[0].view());
    const size_t snapshot = tags_.size() - 1 - reference[0].integer();
    const size_t index = reference[1].integer();
    return snapshot < tags_.size() && index < tags_[snapshot].size() ? tags_[snapshot][index] : "";
  }

  // `outer` is the path to the node's parent, with its combinator, and `own` picks the node among its siblings.
  void Visit(const Json& node, const std::string& outer, const std::string& own, PlaywrightCall* call) {
    if (node.is_string()) tags_.back().emplace_back();
    const std::vector<Json> parts = node.items();
    if (parts.empty() || !parts[0].is_string()) return;
    const Json attributes = parts.size() > 1 ? parts[1] : Json();
    const std::string tag = TagOf(node);
    std::string path = tag == "body" ? tag : outer + own;
    if (!attributes["id"].view().empty()) path = make::AttributeSelector("id", attributes["id"].view());

    const Json mark = attributes["__playwright_target__"];
    if (call != nullptr && mark.exists() &&
        (mark.view().empty() || mark.view() == call->before.json["callId"].view())) {
      call->element_path = path;
      call->element_tag = tag;
    }

    // In Retake a descendant combinator crosses into a shadow root.
    const bool is_shadow_root = attributes["__playwright_shadow_root_"].exists();
    const std::string inner = is_shadow_root ? outer.substr(0, outer.size() - 2) : path + " > ";
    std::map<std::string, int> totals;
    std::map<std::string, int> seen;
    for (size_t i = 2; i < parts.size(); ++i) ++totals[TagOf(parts[i])];
    for (size_t i = 2; i < parts.size(); ++i) {
      const std::string child = TagOf(parts[i]);
      Visit(parts[i], inner, totals[child] == 1 ? child : absl::StrCat(child, ":nth-of-type(", ++seen[child], ")"),
            call);
    }
    tags_.back().push_back(tag);
  }

  // For each snapshot, the tag of each node that it wrote out.
  std::vector<std::vector<std::string>> tags_;
};

}  // namespace

PlaywrightCalls JoinPlaywrightRows(const std::vector<Located>& rows) {
  PlaywrightCalls joined;
  std::map<std::string, size_t> positions;
  std::map<std::string, SnapshotReader> frames;
  for (const Located& located : rows) {
    const Json& row = located.json;
    const Json snapshot = row["snapshot"];
    const absl::string_view type = row["type"].view();
    const auto position = positions.find((snapshot.exists() ? snapshot : row)["callId"].text());
    PlaywrightCall* call = position == positions.end() ? nullptr : &joined.calls[position->second];

    if (type == "context-options") {
      joined.options = row["options"];
    } else if (type == "screencast-frame") {
      joined.last_picture = row["file"].exists() ? row["file"].text() : "resources/" + row["sha1"].text();
    } else if (type == "before" && row["class"].view() != "Test") {
      positions[row["callId"].text()] = joined.calls.size();
      joined.calls.push_back({.before = located, .earlier_picture = joined.last_picture});
    } else if (type == "frame-snapshot") {
      const bool at_input =
          snapshot["phase"].view() == "action" || absl::StartsWith(snapshot["snapshotName"].view(), "input@");
      frames[snapshot["frameId"].text()].Read(snapshot["html"], at_input ? call : nullptr);
      if (call != nullptr && call->url.empty() && snapshot["isMainFrame"].boolean())
        call->url = snapshot["frameUrl"].text();
    } else if (call != nullptr) {
      if (row["point"].exists() && (type == "input" || call->points.empty())) {
        call->points.push_back(make::PointOf(row["point"]["x"].number(), row["point"]["y"].number()));
      }
      if (type == "log") absl::StrAppend(&call->log, row["message"].view(), "\n");
      if (row["error"].exists())
        call->error =
            FirstOf(row["error"]["error"].exists() ? row["error"]["error"] : row["error"], {"message"}).text();
    }
  }
  return joined;
}

}  // namespace retake::import
