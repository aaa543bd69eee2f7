#include "check/junit.h"

#include <sstream>

#include <absl/strings/str_format.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>
#include <pugixml.hpp>

#include "base/text.h"
#include "check/summary.h"

namespace retake {
namespace {

// XML cannot hold control characters or these two, even escaped.
std::string XmlText(absl::string_view text) {
  return absl::StrReplaceAll(Printable(text), {{"\uFFFE", "\uFFFD"}, {"\uFFFF", "\uFFFD"}});
}

void SetAttribute(pugi::xml_node node, const char* name, absl::string_view value) {
  node.append_attribute(name) = XmlText(value).c_str();
}

std::string Seconds(double milliseconds) { return absl::StrFormat("%.3f", milliseconds / 1000); }

void AddCase(pugi::xml_node suite, const v1::RunResult& run) {
  pugi::xml_node test = suite.append_child("testcase");
  SetAttribute(test, "name", run.name());
  SetAttribute(test, "classname", "retake");
  SetAttribute(test, "file", run.flow().path());
  SetAttribute(test, "time", Seconds(run.duration_ms()));
  if (run.outcome() == v1::OUTCOME_SKIPPED)
    SetAttribute(test.append_child("skipped"), "message",
                 run.skip_reason().empty() ? "nothing has changed since it passed" : run.skip_reason());
  if (!Failed(run.outcome())) {
    if (!run.warnings().empty())
      test.append_child("system-out").text() = XmlText(absl::StrJoin(run.warnings(), "\n")).c_str();
    return;
  }
  pugi::xml_node failure = test.append_child(run.outcome() == v1::OUTCOME_ERROR ? "error" : "failure");
  SetAttribute(failure, "type", OutcomeWord(run));
  SetAttribute(failure, "message", SummarizeFailure(run));
  failure.text() = XmlText(absl::StrJoin(DescribeFailure(run), "\n")).c_str();
}

}  // namespace

std::string JunitXml(const v1::Results& results) {
  const auto errors = std::ranges::count(results.runs(), v1::OUTCOME_ERROR, &v1::RunResult::outcome);
  const auto skipped = std::ranges::count(results.runs(), v1::OUTCOME_SKIPPED, &v1::RunResult::outcome);
  const auto failed = std::ranges::count_if(results.runs(), Failed, &v1::RunResult::outcome);
  pugi::xml_document document;
  pugi::xml_node suites = document.append_child("testsuites");
  const pugi::xml_node suite = suites.append_child("testsuite");
  for (pugi::xml_node node : {suites, suite}) {
    SetAttribute(node, "name", "retake check");
    node.append_attribute("tests") = results.runs_size();
    node.append_attribute("failures") = failed - errors;
    node.append_attribute("errors") = errors;
    if (skipped > 0) node.append_attribute("skipped") = skipped;
    SetAttribute(node, "time", Seconds(results.duration_ms()));
  }
  for (const v1::RunResult& run : results.runs()) AddCase(suite, run);
  std::ostringstream text;
  document.save(text, "  ");
  return text.str();
}

}  // namespace retake
