#include "flow/import/playwright_routes.h"

#include <algorithm>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>

#include "base/text.h"

namespace retake::import {
namespace {

struct RoutedRequest {
  // Empty if the trace does not say.
  std::string method;
  std::string url;
  // Nothing if the server answered.
  std::optional<v1::Mock> answer;
};

// From a response of the network's log, or from the params of a call to `fulfill`.
v1::Mock MockWithHead(const Json& response) {
  v1::Mock mock;
  mock.set_status(
      response["status"].exists() ? static_cast<uint32_t>(std::clamp(response["status"].number(), 0.0, 999.0)) : 200);
  for (const Json& header : response["headers"].items()) {
    const std::string name = absl::AsciiStrToLower(header["name"].view());
    // A mock's body is decoded, and it lets the page's origin read it, wherever that is.
    const auto own = {"content-length", "content-encoding",           "transfer-encoding", "connection", "keep-alive",
                      "date",           "access-control-allow-origin"};
    if (std::ranges::count(own, name) > 0) continue;
    v1::HttpHeader& kept = *mock.add_headers();
    kept.set_name(name);
    kept.set_value(header["value"].text());
  }
  return mock;
}

v1::Mock FailingMock() {
  v1::Mock mock;
  mock.set_fail(true);
  return mock;
}

std::string FulfilledBody(const Json& params) {
  return params["isBase64"].boolean() ? params["body"].bytes() : params["body"].text();
}

// The log leaves out the bodies of scripts. Those are in the calls.
std::optional<std::string> LoggedBody(const Json& response, ZipArchive* archive,
                                      std::vector<const PlaywrightCall*>& fulfills) {
  const std::string head = MockWithHead(response).SerializeAsString();
  const auto call = std::ranges::find_if(
      fulfills, [&](const PlaywrightCall* one) { return MockWithHead(one->params).SerializeAsString() == head; });
  const Json params = call == fulfills.end() ? Json() : (*call)->params;
  if (call != fulfills.end()) fulfills.erase(call);
  const Json content = response["content"];
  const std::string entry =
      content["_file"].exists() ? content["_file"].text() : "resources/" + content["_sha1"].text();
  if (absl::StatusOr<std::string> body = archive->Read(entry); body.ok()) return *std::move(body);
  if (params.exists() && !params["fetchResponseUid"].exists()) return FulfilledBody(params);
  return content["size"].number() == 0 ? std::optional<std::string>("") : std::nullopt;
}

// Empty unless the log marks what routes did, as it does with snapshots in newer versions.
std::vector<RoutedRequest> RequestsOfLog(const PlaywrightTrace& trace, const std::vector<PlaywrightCall>& calls,
                                         RunBuilder& run) {
  std::vector<const PlaywrightCall*> fulfills;
  for (const PlaywrightCall& call : calls) {
    if (call.owner == "Route" && call.method == "fulfill") fulfills.push_back(&call);
  }
  std::multimap<double, Json> entries;
  for (const Located& row : trace.network)
    entries.emplace(row.json["snapshot"]["_monotonicTime"].number(), row.json["snapshot"]);
  std::vector<RoutedRequest> requests;
  bool has_marks = false;
  for (const auto& [time, entry] : entries) {
    if (entry["_apiRequest"].boolean()) continue;
    RoutedRequest& request =
        requests.emplace_back(RoutedRequest{entry["request"]["method"].text(), entry["request"]["url"].text()});
    has_marks = has_marks || entry["_wasAborted"].boolean() || entry["_wasFulfilled"].boolean();
    if (entry["_wasAborted"].boolean()) request.answer = FailingMock();
    if (!entry["_wasFulfilled"].boolean()) continue;
    if (const std::optional<std::string> body = LoggedBody(entry["response"], trace.archive, fulfills)) {
      request.answer = MockWithHead(entry["response"]);
      if (!body->empty()) request.answer->set_body(*body);
    } else {
      run.Omit("the network's log",
               absl::StrCat("the route of ", Shorten(request.url, 120), ": the trace lacks its body"));
    }
  }
  return has_marks ? requests : std::vector<RoutedRequest>();
}

// An older version names the URL in each call. Otherwise it is known only while there is one route.
std::vector<RoutedRequest> RequestsOfCalls(const std::vector<PlaywrightCall>& calls, RunBuilder& run) {
  std::vector<RoutedRequest> requests;
  std::map<std::string, std::vector<Json>> patterns_by_page;
  for (const PlaywrightCall& call : calls) {
    if (call.method == "setNetworkInterceptionPatterns") patterns_by_page[call.page] = call.params["patterns"].items();
    if (call.owner != "Route") continue;
    std::vector<Json> patterns = patterns_by_page[""];
    if (!call.page.empty())
      patterns.insert(patterns.end(), patterns_by_page[call.page].begin(), patterns_by_page[call.page].end());
    RoutedRequest request{.url = call.params["requestUrl"].text()};
    if (const absl::string_view glob = patterns.size() == 1 ? patterns[0]["glob"].view() : "";
        request.url.empty() && !absl::StrContains(glob, '{')) {
      request.url = absl::StrReplaceAll(glob, {{"**", "*"}});
    }
    if (call.method == "abort") request.answer = FailingMock();
    if (call.method == "fulfill") {
      request.answer = MockWithHead(call.params);
      if (!call.params["body"].view().empty()) request.answer->set_body(FulfilledBody(call.params));
    }
    if (!request.url.empty() && (!call.params["fetchResponseUid"].exists() || call.params["body"].exists())) {
      requests.push_back(std::move(request));
    } else if (request.answer) {
      run.Omit(
          call.place,
          call.method + ": without snapshots, the trace does not say what this route answered, or to which request");
    }
  }
  return requests;
}

std::string AnswerKey(const RoutedRequest& request) {
  return request.answer ? "made " + request.answer->SerializeAsString() : "";
}

// Adds the mocks that give these answers in turn to the requests that match `pattern`. The last goes on for ever.
void AddMocksInTurn(const std::string& pattern, const std::vector<const RoutedRequest*>& requests,
                    v1::Settings& settings) {
  uint32_t real = 0;
  for (size_t first = 0, end = 0; first < requests.size(); first = end) {
    while (end < requests.size() && AnswerKey(*requests[end]) == AnswerKey(*requests[first])) ++end;
    if (!requests[first]->answer) {
      real += end - first;
      continue;
    }
    v1::Mock& mock = *settings.add_mocks() = *requests[first]->answer;
    mock.set_request(pattern);
    mock.set_skip(real);
    if (end < requests.size()) mock.set_times(end - first);
  }
}

}  // namespace

void AddRouteMocks(const PlaywrightTrace& trace, const std::vector<PlaywrightCall>& calls, absl::string_view site,
                   RunBuilder& run) {
  std::vector<RoutedRequest> requests = RequestsOfLog(trace, calls, run);
  if (requests.empty()) requests = RequestsOfCalls(calls, run);
  // By the pattern without a query, and then by the whole one. A pattern without a query also matches those with one.
  std::map<std::string, std::map<std::string, std::vector<const RoutedRequest*>, std::greater<>>> grouped;
  for (const RoutedRequest& request : requests) {
    const size_t start = request.url.starts_with(absl::StrCat(site, "/")) ? site.size() : 0;
    const std::string pattern =
        absl::StrCat(request.method, request.method.empty() ? "" : " ", request.url.substr(start));
    grouped[pattern.substr(0, pattern.find('?'))][pattern].push_back(&request);
  }
  for (const auto& [bare, by_query] : grouped) {
    const RoutedRequest* first = by_query.begin()->second.front();
    const auto all_alike = [&](const auto& group) {
      return std::ranges::all_of(group.second,
                                 [&](const RoutedRequest* one) { return AnswerKey(*one) == AnswerKey(*first); });
    };
    // A query may hold the time or a random number, and be another in the flow's run.
    if (std::ranges::all_of(by_query, all_alike)) {
      AddMocksInTurn(bare, {first}, run.draft().settings);
      continue;
    }
    for (const auto& [pattern, same_url] : by_query) AddMocksInTurn(pattern, same_url, run.draft().settings);
  }
}

}  // namespace retake::import
