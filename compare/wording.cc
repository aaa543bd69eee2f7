#include "compare/wording.h"

#include <algorithm>
#include <utility>

#include <absl/container/flat_hash_map.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>

namespace retake {
namespace {

std::string Place(const v1::Rect& box) {
  return absl::StrFormat("%.0fx%.0f at %.0f,%.0f", box.width(), box.height(), box.x(), box.y());
}

// So that the rows of one list do not crowd out the other causes.
void PutRepeatsLast(std::vector<std::string>& lines) {
  constexpr int kAlikeFirst = 3;
  absl::flat_hash_map<std::string, int> topics;
  std::vector<std::string> repeats;
  for (std::string& line : std::exchange(lines, {}))
    (++topics[TopicOfExplanation(line)] <= kAlikeFirst ? lines : repeats).push_back(std::move(line));
  std::ranges::move(repeats, std::back_inserter(lines));
}

}  // namespace

std::string DescribeRegion(const v1::Region& region) {
  switch (region.kind()) {
    case v1::REGION_KIND_RECOLORED:
      return absl::StrCat("recolored ", Place(region.box()));
    case v1::REGION_KIND_MOVED:
      return absl::StrCat("moved by ", region.dx(), ",", region.dy(), ": ", Place(region.box()));
    case v1::REGION_KIND_ADDED:
      return absl::StrCat("added ", Place(region.box()));
    case v1::REGION_KIND_REMOVED:
      return absl::StrCat("removed ", Place(region.expected_box()));
    default:
      return absl::StrCat("changed ", Place(region.box()));
  }
}

absl::string_view TopicOfExplanation(absl::string_view line) {
  return line.substr(0, line.find(' ', line.find(": ") + 2));
}

std::vector<std::string> DescribeComparison(const v1::Comparison& comparison) {
  std::vector<std::string> lines;
  const auto add = [&lines](const std::string& line) {
    if (std::ranges::find(lines, line) == lines.end()) lines.push_back(line);
  };
  const v1::Size& before = comparison.expected_size();
  const v1::Size& after = comparison.actual_size();
  if (before.width() != after.width() || before.height() != after.height()) {
    add(absl::StrFormat("size %dx%d → %dx%d", before.width(), before.height(), after.width(), after.height()));
  }
  for (const v1::Region& region : comparison.regions()) std::ranges::for_each(region.explanations(), add);
  PutRepeatsLast(lines);
  for (const v1::Region& region : comparison.regions()) {
    if (region.explanations().empty()) add(DescribeRegion(region));
  }
  return lines;
}

std::string SummarizeComparison(const v1::Comparison& comparison) {
  const std::vector<std::string> lines = DescribeComparison(comparison);
  if (lines.empty()) return "the same";
  return lines.size() == 1 ? lines.front() : absl::StrCat(lines.front(), ", and ", lines.size() - 1, " more");
}

}  // namespace retake
