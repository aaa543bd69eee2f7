// The half of dom.h that goes from a target to its elements, and back.

#include <algorithm>
#include <numeric>
#include <ranges>
#include <utility>

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include "base/protobuf.h"
#include "harness/page/dom.h"
#include "harness/page/roles.h"
#include "recorder/describe.h"

namespace retake {
namespace {

constexpr size_t kMaxListedMatches = 5;

// The Target of js/isolated/targets.js, without its `within`.
JsonObject ToScriptTarget(const v1::Target& target) {
  JsonObject wanted{{"name", target.name()}, {"exact", target.exact()}, {"nth", target.nth()}};
  if (const auto* kind = v1::Target::descriptor()->FindFieldByNumber(target.kind_case()))
    wanted[kind->name()] = v1::Target::GetReflection()->GetString(target, kind);
  return wanted;
}

uint32_t TotalOf(const auto& found) {
  return std::accumulate(found.begin(), found.end(), 0U, [](uint32_t sum, const auto& one) { return sum + one.count; });
}

absl::Status NoMatch(const v1::Target& target) {
  if (target.has_ref() && !target.has_within()) {
    return absl::NotFoundError(
        absl::StrCat("no visible element of this tab has the ref ", target.ref(), "; take it from a new outline"));
  }
  return absl::NotFoundError(absl::StrCat("no visible element ", target.has_text() ? "shows " : "matches ",
                                          Describe(target),
                                          target.alternatives().empty() ? "" : " or its alternatives"));
}

}  // namespace

absl::StatusOr<std::vector<Dom::Matches>> Dom::Match(const v1::Target& target, const char* wanted) {
  if (target.has_within()) RETURN_IF_ERROR(Narrow(target.within()));
  const JsonArray arguments{ToScriptTarget(target), target.has_within(), wanted};
  std::vector<Matches> found;
  int64_t best_rank = 0;
  for (const Frame& frame : std::vector(tabs_.current()->frames)) {
    if (target.has_role() &&
        !LearnRoles(context_.cdp, runtime_, frame.isolated, CallExpression("dom.askAboutTarget", arguments)).ok())
      continue;
    const Json match = Call({frame}, "match", arguments).value_or(Json());
    const int64_t rank = match["rank"].integer();
    if (!match.exists() || (!found.empty() && best_rank < rank) || !PlaceFrame(frame).ok()) continue;
    if (std::exchange(best_rank, rank) > rank) found.clear();
    found.push_back(
        {frame, static_cast<uint32_t>(match["count"].integer()), static_cast<uint32_t>(match["others"].integer())});
  }
  RETURN_IF_ERROR(context_.cdp.failure());
  if (!target.has_nth()) return found;
  uint32_t index = target.nth() - 1;
  for (const Matches& matches : found) {
    if (index < matches.count) {
      RETURN_IF_ERROR(Call({matches.frame}, "keepMatch", JsonArray(1, index)).status());
      return std::vector<Matches>{{matches.frame, 1, 0}};
    }
    index -= matches.count;
  }
  return std::vector<Matches>();
}

absl::Status Dom::Narrow(const v1::Target& within) {
  ASSIGN_OR_RETURN(const std::vector<Matches> scopes, Match(within, "scope"));
  for (const Frame& frame : std::vector(tabs_.current()->frames)) {
    const bool lies_in_one = !frame.parent_id.empty() && CallOnOwner(frame, "isInScope").value_or(Json()).boolean();
    const bool has_some = std::ranges::any_of(scopes, [&](const Matches& one) { return one.frame.id == frame.id; });
    Call({frame}, "narrow", JsonArray(1, lies_in_one ? "all" : has_some ? "matches" : "none")).IgnoreError();
  }
  return context_.cdp.failure();
}

absl::Status Dom::Ambiguity(const v1::Target& target, const std::vector<Matches>& found) {
  std::vector<std::string> listed;
  for (const Matches& matches : found) {
    ASSIGN_OR_RETURN(const Json some,
                     Call({matches.frame}, "listMatches", JsonArray(1, kMaxListedMatches - listed.size())));
    for (const Json& match : some.items()) {
      const auto clean = [&](const char* key) { return context_.journal.Clean(match[key].view(), 40); };
      listed.push_back(absl::StrCat(listed.size() + 1, ". ", clean("selector"),
                                    clean("text").empty() ? "" : " " + Quote(clean("text")),
                                    clean("around").empty() ? "" : " in " + Quote(clean("around"))));
    }
  }
  if (TotalOf(found) > listed.size()) listed.emplace_back("…");
  return absl::FailedPreconditionError(absl::StrCat(TotalOf(found), " elements match ", Describe(target),
                                                    "; choose one with within or nth: ", absl::StrJoin(listed, "; ")));
}

absl::StatusOr<Dom::Subject> Dom::Pick(const v1::Target& target, bool may_be_hidden) {
  absl::StatusOr<Subject> first = PickAlone(target, may_be_hidden);
  if (!absl::IsNotFound(first.status()) && !absl::IsFailedPrecondition(first.status())) return first;
  for (const v1::Target& alternative : target.alternatives()) {
    if (absl::StatusOr<Subject> other = PickAlone(alternative, may_be_hidden); other.ok()) return other;
  }
  return first;
}

absl::StatusOr<Dom::Subject> Dom::PickAlone(const v1::Target& target, bool may_be_hidden) {
  if (target.has_point()) return PickAt(target.point());
  ASSIGN_OR_RETURN(const std::vector<Matches> found, Match(target, may_be_hidden ? "hidden" : "visible"));
  if (found.empty()) return NoMatch(target);
  if ((target.has_role() || target.has_test_id()) && TotalOf(found) > 1) return Ambiguity(target, found);
  Subject best{found.front().frame, static_cast<uint32_t>(found.size() - 1)};
  for (const Matches& matches : found) best.other_matches += matches.others;
  return best;
}

absl::StatusOr<uint32_t> Dom::Count(const v1::Target& target) {
  ASSIGN_OR_RETURN(const std::vector<Matches> found, Match(target, "visible"));
  if (!found.empty()) return TotalOf(found);
  for (const v1::Target& alternative : target.alternatives()) {
    ASSIGN_OR_RETURN(const uint32_t count, Count(alternative));
    if (count > 0) return count;
  }
  return 0;
}

absl::StatusOr<v1::Target> Dom::DurableTarget(const Subject& subject, bool was_pointed_at) {
  RETURN_IF_ERROR(LearnRoles(context_.cdp, runtime_, subject.frame.isolated, "dom.askAboutSubject()"));
  ASSIGN_OR_RETURN(const Json candidates, Call(subject, "durableTargets", JsonArray(1, was_pointed_at)));
  for (const Json& candidate : candidates.items()) {
    v1::Target target;
    RETURN_IF_ERROR(FromJson(SerializeJson(candidate.value()), target));
    const bool may_count = target.has_nth();
    target.clear_nth();
    ASSIGN_OR_RETURN(const std::vector<Matches> found, Match(target, "visible"));
    const auto own = std::ranges::find(found, subject.frame.id, [](const Matches& one) { return one.frame.id; });
    if (own == found.end()) continue;
    ASSIGN_OR_RETURN(const Json place, Call(subject, "placeOfSought"));
    if (place.integer() == 0 || (TotalOf(found) > 1 && !may_count)) continue;
    if (TotalOf(found) > 1) target.set_nth(TotalOf(std::ranges::subrange(found.begin(), own)) + place.integer());
    return target;
  }
  return absl::NotFoundError("no target names the element alone");
}

}  // namespace retake
