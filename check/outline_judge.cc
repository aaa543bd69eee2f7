#include "check/outline_judge.h"

#include <algorithm>
#include <set>
#include <vector>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <absl/strings/strip.h>

#include "base/text.h"
#include "check/summary.h"

namespace retake {
namespace {

constexpr absl::string_view kAnyText = "{{*}}";

using OutlineLines = std::vector<std::string>;

bool IsScrollDistance(absl::string_view line) {
  return absl::StartsWith(absl::StripLeadingAsciiWhitespace(line), "#") && absl::StrContains(line, " px more ");
}

std::string WithoutRef(std::string line) {
  constexpr absl::string_view kRef = " [ref=e";
  const size_t start = line.find(kRef.data(), 0, kRef.size());
  const size_t end = line.find_first_not_of("0123456789", start == line.npos ? start : start + kRef.size());
  return end != line.npos && line[end] == ']' ? line.erase(start, end + 1 - start) : line;
}

// Also of a golden that an editor or Git has saved in its own way.
OutlineLines ComparedLines(absl::string_view text) {
  OutlineLines lines;
  for (const absl::string_view line : absl::StrSplit(absl::StripPrefix(text, "\uFEFF"), '\n', absl::SkipWhitespace())) {
    if (!IsScrollDistance(line)) lines.push_back(WithoutRef(std::string(absl::StripTrailingAsciiWhitespace(line))));
  }
  return lines;
}

// A page's own "*", as after the label of a required field, is no wildcard.
bool FitsLine(const std::string& line, const std::string& pattern) {
  return MatchesGlob(absl::StrReplaceAll(line, {{"*", "\x01"}}),
                     absl::StrReplaceAll(pattern, {{kAnyText, "*"}, {"*", "\x01"}}));
}

// Puts each pattern of `expected` in place of a line that fits it, in their order.
void KeepPatterns(const OutlineLines& expected, OutlineLines& lines) {
  const bool is_aligned = lines.size() == expected.size();
  const std::set<std::string> plain(expected.begin(), expected.end());
  auto next = lines.begin();
  for (size_t i = 0; i < expected.size(); ++i) {
    if (!absl::StrContains(expected[i], kAnyText)) continue;
    const auto fits = [&](const std::string& line) { return !plain.contains(line) && FitsLine(line, expected[i]); };
    const auto found = is_aligned && FitsLine(lines[i], expected[i]) ? lines.begin() + static_cast<ptrdiff_t>(i)
                                                                     : std::find_if(next, lines.end(), fits);
    if (found == lines.end()) continue;
    *found = expected[i];
    next = found + 1;
  }
}

void ListUnmatched(const OutlineLines& lines, const OutlineLines& others,
                   google::protobuf::RepeatedPtrField<std::string>& list) {
  std::multiset<std::string> unmatched(others.begin(), others.end());
  for (const std::string& line : lines) {
    if (!unmatched.extract(line)) list.Add(std::string(absl::StripLeadingAsciiWhitespace(line)));
  }
}

}  // namespace

std::string JudgeOutline(const std::optional<std::string>& golden, absl::string_view outline, v1::StepResult& result) {
  const OutlineLines expected = ComparedLines(golden.value_or(""));
  OutlineLines lines = ComparedLines(outline);
  KeepPatterns(expected, lines);
  std::string text;
  for (const std::string& line : lines) absl::StrAppend(&text, line, "\n");
  if (golden && lines == expected) return text;

  result.set_outline(text);
  if (!golden) {
    AddDifference(result, v1::OUTCOME_NEW, v1::ASPECT_OUTLINE, "no golden of its outline yet");
    return text;
  }
  v1::Difference& difference =
      AddDifference(result, v1::OUTCOME_DIFFERENT, v1::ASPECT_OUTLINE, "its outline has changed");
  ListUnmatched(expected, lines, *difference.mutable_missing());
  ListUnmatched(lines, expected, *difference.mutable_unexpected());
  if (difference.missing().empty() && difference.unexpected().empty())
    difference.set_summary("its outline has another order");
  return text;
}

}  // namespace retake
