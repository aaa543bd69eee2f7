#include "check/shard_inputs.h"

#include <map>
#include <set>

#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/strip.h>
#include <absl/time/clock.h>

#include "base/files.h"
#include "base/percent.h"
#include "base/text.h"
#include "check/golden_state.h"
#include "check/revision.h"
#include "harness/network/url.h"
#include "recorder/format.h"

namespace retake {
namespace {

using Digests = std::map<std::string, std::string>;
using DigestList = google::protobuf::RepeatedPtrField<v1::Digest>;

// A larger file is told by its size alone.
constexpr size_t kMaxDigestedSize = size_t{16} << 20;

void ListDigests(const Digests& digests, DigestList& list) {
  for (const auto& [name, value] : digests) {
    v1::Digest& digest = *list.Add();
    digest.set_name(name);
    digest.set_value(value);
  }
}

Digests ByName(const DigestList& list) {
  Digests digests;
  for (const v1::Digest& digest : list) digests[digest.name()] = digest.value();
  return digests;
}

std::string GoldensFingerprint(const std::vector<SuiteRun>& suite) {
  std::string text;
  for (const SuiteRun& run : suite) {
    if (!run.fault.ok()) continue;
    for (const auto& [name, digest] : ReadGoldenState(run).value_or(GoldenState()))
      absl::StrAppend(&text, run.stem, " ", name, " ", digest, "\n");
  }
  return BlobId(text).substr(0, 16);
}

// Each once, in the suite's order.
std::vector<std::filesystem::path> ServedFolders(const std::vector<SuiteRun>& suite, const std::string& base_url) {
  std::vector<std::filesystem::path> folders;
  for (const SuiteRun& run : suite) {
    if (!base_url.empty() || !run.fault.ok() || run.flow->serve.empty()) continue;
    if (std::ranges::count(folders, run.flow->serve) == 0) folders.push_back(run.flow->serve);
  }
  return folders;
}

Digests DigestFolder(const std::filesystem::path& folder) {
  Digests files;
  std::error_code error;
  for (std::filesystem::recursive_directory_iterator
           entry(folder, std::filesystem::directory_options::skip_permission_denied, error),
       end;
       !error && entry != end; entry.increment(error)) {
    const std::string name = entry->path().filename();
    if (name.starts_with('.') || name == "node_modules") entry.disable_recursion_pending();
    std::error_code ignored;
    if (!entry->is_regular_file(ignored)) continue;
    const uintmax_t size = entry->file_size(ignored);
    files[ValidUtf8(entry->path().lexically_relative(folder).string())] =
        size > kMaxDigestedSize ? absl::StrCat(size, " bytes")
                                : BlobId(ReadFile(entry->path(), kMaxDigestedSize).value_or("")).substr(0, 16);
  }
  return files;
}

// The files of a served folder that could answer a URL. The top index.html may answer any, as a fallback.
std::set<std::string> FilesFor(absl::string_view url) {
  const absl::string_view encoded = absl::StripPrefix(WithoutQuery(url.substr(OriginOf(url).size())), "/");
  const std::string path = ValidUtf8(absl::StripSuffix(PercentDecoded(encoded), "/"));
  return {path, path + ".html", path + "/index.html", "index.html"};
}

// The requests of a run to the origin that it began on. Another's scripts, such as analytics, change at any time.
std::vector<const v1::RequestSummary*> OwnRequests(const v1::RunResult& result) {
  std::vector<const v1::RequestSummary*> requests;
  for (const v1::StepResult& step : result.steps()) {
    const absl::string_view origin = OriginOf(result.steps(0).step().action().launch().url());
    for (const v1::RequestSummary& request : step.step().requests()) {
      if (!origin.empty() && OriginOf(request.url()) == origin) requests.push_back(&request);
    }
  }
  return requests;
}

// Names a URL of the flow's site alike in every shard, though each may have started the site on another port.
std::string SiteName(const Flow& flow, const std::string& base_url, const std::string& url) {
  if (!base_url.empty()) return WithoutLoopbackPorts(url);
  if (flow.run.empty()) return url;
  return absl::StrCat(url.substr(OriginOf(url).size()), " of `", flow.run, "` in ",
                      ValidUtf8(ShownPath(flow.run_folder).string()));
}

void AddSiteCode(const v1::RunResult& result, const Flow& flow, const std::string& base_url, Digests& code) {
  if (!flow.responses.empty()) return;
  for (const v1::RequestSummary* request : OwnRequests(result)) {
    const std::string& digest = request->code_digest();
    if (digest.empty() || request->status() != 200 || MatchesAnyUrl(request->url(), flow.taped_urls)) continue;
    const auto entry = code.emplace(SiteName(flow, base_url, request->url()), digest).first;
    if (entry->second != digest) entry->second.clear();
  }
}

// Only a file that one of the shards asked for counts, since a served folder may also hold logs or results.
std::string ChangedFile(const v1::ServedFolder& older, const v1::ServedFolder& newer) {
  Digests before = ByName(older.files());
  Digests after = ByName(newer.files());
  for (const v1::ServedFolder* folder : {&older, &newer}) {
    for (const std::string& name : folder->requested()) {
      if (before[name] != after[name]) return name;
    }
  }
  return "";
}

}  // namespace

void NoteShardInputs(const std::vector<SuiteRun>& suite, const std::string& base_url, v1::Shard& shard) {
  shard.set_started_ms(static_cast<double>(absl::ToUnixMillis(absl::Now())));
  shard.set_goldens_fingerprint(GoldensFingerprint(suite));
  if (!suite.empty()) shard.set_revision(GitRevision(suite.front().path));
  shard.set_ci_run(CiRun());
  for (const std::filesystem::path& folder : ServedFolders(suite, base_url))
    ListDigests(DigestFolder(folder), *shard.add_served_folders()->mutable_files());
}

void NoteShardRequests(const std::vector<SuiteRun>& suite, const std::string& base_url, v1::Results& results) {
  const std::vector<std::filesystem::path> folders = ServedFolders(suite, base_url);
  std::vector<std::set<std::string>> requested(folders.size());
  Digests code;
  for (const v1::RunResult& result : results.runs()) {
    const auto run = std::ranges::find(suite, result.name(), &SuiteRun::name);
    if (run == suite.end() || !run->fault.ok()) continue;
    const auto folder = std::ranges::find(folders, run->flow->serve);
    if (folder == folders.end()) {
      AddSiteCode(result, *run->flow, base_url, code);
      continue;
    }
    if (!run->flow->fallback_page.empty()) requested[folder - folders.begin()].insert(run->flow->fallback_page);
    for (const v1::RequestSummary* request : OwnRequests(result))
      requested[folder - folders.begin()].merge(FilesFor(request->url()));
  }
  v1::Shard& shard = *results.mutable_shard();
  for (int i = 0; i < shard.served_folders_size(); ++i)
    shard.mutable_served_folders(i)->mutable_requested()->Assign(requested[i].begin(), requested[i].end());
  ListDigests(code, *shard.mutable_site_code());
}

std::string ChangeBetween(const v1::Shard& older, const v1::Shard& newer) {
  const auto disagree = [](const std::string& a, const std::string& b) { return !a.empty() && !b.empty() && a != b; };
  if (disagree(older.revision(), newer.revision())) {
    return absl::StrCat("the Git revision went from ", older.revision().substr(0, 12), " to ",
                        newer.revision().substr(0, 12));
  }
  if (disagree(older.ci_run(), newer.ci_run()))
    return absl::StrCat("the CI run went from ", older.ci_run(), " to ", newer.ci_run());
  if (older.goldens_fingerprint() != newer.goldens_fingerprint()) return "the goldens changed";
  for (int i = 0; i < std::min(older.served_folders_size(), newer.served_folders_size()); ++i) {
    const std::string file = ChangedFile(older.served_folders(i), newer.served_folders(i));
    if (!file.empty()) return absl::StrCat("the served file ", file, " changed");
  }
  Digests code = ByName(newer.site_code());
  for (const v1::Digest& before : older.site_code()) {
    if (!disagree(before.value(), code[before.name()])) continue;
    return absl::StrCat(before.name(), " changed");
  }
  return "";
}

}  // namespace retake
