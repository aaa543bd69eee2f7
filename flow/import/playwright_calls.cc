#include "flow/import/playwright_calls.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <optional>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>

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
    // Version 3 marks it with the snapshot's name, which ends in the call's id.
    if (call != nullptr && mark.exists() &&
        (mark.view().empty() || mark.view() == call->id || absl::EndsWith(mark.view(), "@" + call->id))) {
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

// The archive's entry for a "screencast-frame" row.
std::string PictureOfFrame(const Json& row) {
  return row["file"].exists() ? row["file"].text() : "resources/" + row["sha1"].text();
}

// Adds what a row says of how a call went.
void ReadOutcome(const Json& row, PlaywrightCall& call) {
  if (row["point"].exists() && (row["type"].view() == "input" || call.points.empty())) {
    call.points.push_back(make::PointOf(row["point"]["x"].number(), row["point"]["y"].number()));
  }
  if (row["type"].view() == "log") absl::StrAppend(&call.log, row["message"].view(), "\n");
  for (const Json& line : row["log"].items()) absl::StrAppend(&call.log, line.view(), "\n");
  const Json error = row["error"];
  if (error.exists())
    call.error = (error.is_string()         ? error
                  : error["error"].exists() ? error["error"]["message"]
                                            : error["message"])
                     .text();
}

// The call that a row begins, or that it holds whole, as up to version 4. Until version 3 that is under "metadata".
std::optional<PlaywrightCall> CallOfRow(const Located& located) {
  const absl::string_view type = located.json["type"].view();
  const bool is_wrapped = located.json["metadata"].exists();
  const Json row = is_wrapped ? located.json["metadata"] : located.json;
  if (type != "before" && type != "action" && type != "event") return std::nullopt;
  PlaywrightCall call{.place = located.place,
                      .id = row[is_wrapped ? "id" : "callId"].text(),
                      .owner = row[is_wrapped ? "type" : "class"].text(),
                      .method = row["method"].text(),
                      .params = row["params"],
                      .title = FirstOf(row, {"title", "apiName"}).text(),
                      .page = row["pageId"].text(),
                      .start_time = FirstOf(row, {"startTime", "time"}).number()};
  if (type == "event") {
    const bool closes = call.method == "pageClosed" || (call.owner == "Page" && call.method == "close");
    if (!closes && call.method != "page") return std::nullopt;
    call.method = closes ? "on close" : "on page";
    for (const Json& id : {call.params["pageId"], call.params["page"]["guid"]}) {
      if (id.exists()) call.page = id.text();
    }
  }
  if (call.owner == "Test" || (row["internal"].boolean() && call.owner != "Route")) return std::nullopt;
  ReadOutcome(row, call);
  return call;
}

}  // namespace

PlaywrightCalls JoinPlaywrightRows(const std::vector<Located>& rows) {
  PlaywrightCalls joined;
  std::map<std::string, size_t> positions;
  // An older version writes a call when it ends, after its snapshots.
  for (const Located& located : rows) {
    const Json& row = located.json;
    if (std::optional<PlaywrightCall> call = CallOfRow(located)) {
      if (!call->id.empty()) positions[call->id] = joined.calls.size();
      call->earlier_picture = joined.last_picture;
      joined.calls.push_back(*std::move(call));
    } else if (row["type"].view() == "context-options") {
      joined.options = row["options"];
    } else if (row["type"].view() == "screencast-frame") {
      joined.last_picture = PictureOfFrame(row);
    } else if (const auto position = positions.find(row["callId"].text()); position != positions.end()) {
      ReadOutcome(row, joined.calls[position->second]);
    }
  }

  std::map<std::string, SnapshotReader> frames;
  std::map<double, std::string> pictures_by_time;
  for (const Located& located : rows) {
    if (located.json["type"].view() == "screencast-frame")
      pictures_by_time[located.json["timestamp"].number()] = PictureOfFrame(located.json);
    if (located.json["type"].view() != "frame-snapshot") continue;
    const Json snapshot = located.json["snapshot"];
    const std::pair<std::string, std::string> name =
        absl::StrSplit(snapshot["snapshotName"].view(), absl::MaxSplits('@', 1));
    const auto position = positions.find(snapshot["callId"].exists() ? snapshot["callId"].text() : name.second);
    PlaywrightCall* call = position == positions.end() ? nullptr : &joined.calls[position->second];
    const bool at_input = snapshot["phase"].view() == "action" || name.first == "input" || name.first == "action";
    frames[snapshot["frameId"].text()].Read(snapshot["html"], at_input ? call : nullptr);
    if (!snapshot["isMainFrame"].boolean()) continue;
    if (call != nullptr && call->url.empty()) call->url = snapshot["frameUrl"].text();
    if (!joined.first_viewport.exists()) joined.first_viewport = snapshot["viewport"];
  }

  if (std::ranges::none_of(rows, [](const Located& row) { return row.json["type"].view() == "action"; })) return joined;
  std::ranges::stable_sort(joined.calls, {}, &PlaywrightCall::start_time);
  for (PlaywrightCall& call : joined.calls) {
    const auto later = pictures_by_time.upper_bound(call.start_time);
    call.earlier_picture = later == pictures_by_time.begin() ? "" : std::prev(later)->second;
  }
  return joined;
}

}  // namespace retake::import
