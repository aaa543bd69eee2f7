#include "harness/page/outliner.h"

#include <map>
#include <utility>
#include <vector>

#include <absl/strings/str_cat.h>

#include "harness/page/roles.h"

namespace retake {
namespace {

// The most bytes in an outline, and in one of its names or texts.
constexpr size_t kMaxViewSize = size_t{16} << 10;
constexpr size_t kMaxAskedSize = size_t{64} << 10;
constexpr size_t kMaxTextInView = 2000;
constexpr size_t kMaxAskedText = 16'000;

// Takes the nodes from `next` on that lie at `depth`, each with the deeper ones that follow it.
Outline Nest(std::vector<std::pair<int64_t, OutlineNode>>& lines, size_t& next, int64_t depth) {
  Outline outline;
  while (next < lines.size() && lines[next].first == depth) {
    OutlineNode& node = outline.emplace_back(std::move(lines[next++].second));
    if (Outline children = Nest(lines, next, depth + 1); !children.empty()) node.children = std::move(children);
  }
  return outline;
}

}  // namespace

absl::StatusOr<Outline> Outliner::Read(const std::optional<Dom::Subject>& subject, bool only_in_view) {
  const Frame frame = subject ? subject->frame : tabs_.current()->frames.front();
  if (!only_in_view) return ReadFrame(frame, subject.has_value(), nullptr);
  ASSIGN_OR_RETURN(const Json view, dom_.Call({frame}, "viewport"));
  return ReadFrame(frame, subject.has_value(), view.value());
}

absl::StatusOr<Outline> Outliner::ReadFrame(const Frame& frame, bool of_subject, const boost::json::value& view) {
  RETURN_IF_ERROR(
      LearnRoles(context_.cdp, runtime_, frame.isolated, CallExpression("dom.beginOutline", {of_subject, view})));
  ASSIGN_OR_RETURN(const Json read, dom_.Call({frame}, "endOutline", JsonArray(1, ref_count_)));
  ref_count_ = read["refCount"].integer();

  const size_t limit = view.is_null() ? kMaxAskedText : kMaxTextInView;
  std::vector<std::pair<int64_t, OutlineNode>> lines;
  for (const Json& line : read["lines"].items()) {
    OutlineNode node{.role = line["role"].text(),
                     .name = context_.journal.Clean(line["name"].view(), limit),
                     .ref = line["ref"].text(),
                     .text = context_.journal.Clean(line["text"].view(), limit)};
    for (const Json& state : line["states"].items()) node.states.push_back(state.text());
    if (line["isSecret"].boolean()) {
      plain_refs_.erase(node.ref);
    } else if (!node.ref.empty()) {
      plain_refs_.insert(node.ref);
    }
    lines.emplace_back(line["depth"].integer(), std::move(node));
  }

  // By their lines, so that refs are handed out in the same order however the frames loaded.
  std::map<size_t, std::pair<Frame, Json>> inner_frames;
  for (const Frame& inner : std::vector(tabs_.current()->frames)) {
    if (inner.parent_id != frame.id) continue;
    const Json place = dom_.CallOnOwner(inner, "placeInOutline").value_or(Json());
    if (place.exists()) inner_frames[place["line"].integer()] = {inner, place["view"]};
  }
  for (const auto& [line, inner] : inner_frames) {
    const boost::json::value inner_view = inner.second.exists() ? inner.second.value() : nullptr;
    if (line < lines.size())
      lines[line].second.children = ReadFrame(inner.first, false, inner_view).value_or(Outline());
  }
  RETURN_IF_ERROR(context_.cdp.failure());
  size_t next = 0;
  return Nest(lines, next, 0);
}

absl::Status Outliner::Report(const v1::Action& action, v1::Step& step) {
  if (action.has_outline()) return ReportAsked(action.outline(), step);
  if (!IsWanted(action)) return absl::OkStatus();
  // The action has happened all the same. On the real clock, the document may go while it is read.
  if (const absl::Status read = ReportView(action.with_outline() != v1::OUTLINE_MODE_VIEW, step); !read.ok()) {
    const absl::string_view cause = read.message().substr(0, read.message().find('\n'));
    step.set_outline(absl::StrCat("# The outline could not be read: ", context_.journal.Clean(cause, 200), "\n"));
    last_page_.clear();
  }
  return context_.cdp.failure();
}

absl::Status Outliner::ReportAsked(const v1::ReadOutline& asked, v1::Step& step) {
  std::optional<Dom::Subject> subject;
  if (asked.has_target()) {
    ASSIGN_OR_RETURN(subject, dom_.Pick(asked.target()));
  }
  ASSIGN_OR_RETURN(const Outline outline, Read(subject, asked.in_view()));
  step.set_outline(
      OutlineText(asked.search().empty() ? outline : SearchOutline(outline, asked.search()), kMaxAskedSize));
  return absl::OkStatus();
}

absl::Status Outliner::ReportView(bool may_abridge, v1::Step& step) {
  ASSIGN_OR_RETURN(Outline view, Read(std::nullopt, /*only_in_view=*/true));
  step.set_outline(OutlineText(view, kMaxViewSize));
  const Tab& tab = *tabs_.current();
  const std::string page = absl::StrCat(tab.number, " ", tab.commits, " ", tab.url);
  if (std::exchange(last_page_, page) == page && may_abridge) {
    // A small page is worded the same way as a large one.
    constexpr size_t kAlwaysAbridged = 400;
    std::string changes = OutlineText(OutlineChanges(last_view_, view), kMaxViewSize);
    if (changes.size() <= kAlwaysAbridged || changes.size() < step.outline().size() * 3 / 4)
      step.set_outline_changes(std::move(changes));
  }
  last_view_ = std::move(view);
  return absl::OkStatus();
}

}  // namespace retake
