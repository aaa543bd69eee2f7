#include "check/last_pass.h"

#include <vector>

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>

#include "base/files.h"
#include "check/manifest.h"
#include "check/seen_responses.h"
#include "flow/writer.h"
#include "recorder/format.h"
#include "recorder/recording.h"
#include "retake/v1/pass.pb.h"

namespace retake {
namespace {

// Hidden, so that it is neither searched for flows nor uploaded with the results.
constexpr char kPassesFolder[] = ".passes";

std::string DigestOfMessage(const google::protobuf::Message& message) {
  std::string bytes;
  {
    google::protobuf::io::StringOutputStream stream(&bytes);
    google::protobuf::io::CodedOutputStream coded(&stream);
    coded.SetSerializationDeterministic(true);
    message.SerializeToCodedStream(&coded);
  }
  return BlobId(bytes);
}

std::string DigestOfContent(const std::filesystem::path& path) {
  const absl::StatusOr<std::string> content = ReadFile(path, 4 * kMaxBlobSize);
  return content.ok() ? BlobId(*content) : "unreadable";
}

// Refuses what makes each run another, and a secret, which could be guessed from the key.
absl::Status RefuseUnrepeatable(const v1::Step& step) {
  const v1::Action& action = step.action();
  if (!step.not_held().empty()) return absl::FailedPreconditionError("it uses what is not held: " + step.not_held(0));
  if (action.has_launch() && action.launch().settings().clock() != v1::CLOCK_VIRTUAL) {
    return absl::FailedPreconditionError("it runs on the real clock");
  }
  if (!action.stand_ins().empty() || action.launch().settings().has_credentials()) {
    return absl::FailedPreconditionError("it enters a secret");
  }
  return step.url().starts_with("file:") ? absl::FailedPreconditionError("it opens a file: URL") : absl::OkStatus();
}

}  // namespace

LastPass::LastPass(const SuiteRun& run, const FlowPlan& plan, const CheckOptions& options, Machine& machine)
    : run_(run),
      plan_(plan),
      options_(options),
      machine_(machine),
      path_(options.out / kPassesFolder / BlobId(run.name()).substr(0, 32)),
      key_(Key()) {}

absl::StatusOr<std::string> LastPass::Key() const {
  const SessionOptions& session = plan_.session;
  if (!session.browser.cdp_url.empty()) return absl::FailedPreconditionError("its browser is attached");
  ASSIGN_OR_RETURN(const std::string machine, machine_.Digest(session.browser));
  std::vector<std::string> parts = {machine,
                                    run_.name(),
                                    FlowToYaml(*run_.flow),
                                    absl::StrJoin(run_.goldens, "/"),
                                    WithFixedSite(plan_.base_url, *run_.flow, plan_),
                                    absl::StrJoin(session.network.allowed_hosts, " "),
                                    absl::StrCat(options_.exact, options_.live, options_.repeat)};
  for (v1::Action action : plan_.actions) {
    const v1::Settings& settings = action.launch().settings();
    if (action.has_launch() && (!settings.has_start_time() || settings.seed().empty())) {
      return absl::FailedPreconditionError("it has `time: now` or `seed: fresh`");
    }
    RewriteTexts(action, [&](absl::string_view text) { return WithFixedSite(text, *run_.flow, plan_); });
    parts.push_back(DigestOfMessage(action));
  }
  if (session.network.tape) parts.push_back(DigestOfContent(session.network.tape->path()));

  const std::filesystem::path folder = GoldenFolder(run_.path);
  ASSIGN_OR_RETURN(const v1::GoldenManifest manifest, ReadManifest(folder));
  if (const v1::GoldenSet* set = FindSet(manifest, run_.variant)) {
    v1::GoldenManifest own;
    parts.push_back(DigestOfMessage(*own.add_sets() = *set));
    for (const std::string& name : ListedFiles(own)) parts.push_back(DigestOfContent(folder / name));
  }
  return BlobId(absl::StrJoin(parts, "\n"));
}

bool LastPass::Holds(v1::RunResult& result) const {
  v1::Pass pass;
  if (!key_.ok() || !pass.ParseFromString(ReadFile(path_, kMaxBlobSize).value_or("")) || pass.key() != *key_ ||
      !machine_.HasBrowser(plan_.session.browser, pass.proposal().browser()) ||
      !ResponsesAreUnchanged(pass, *run_.flow, plan_) || !plan_.check_server().ok()) {
    return false;
  }
  result.set_outcome(v1::OUTCOME_SKIPPED);
  *result.mutable_warnings() = pass.warnings();
  *result.mutable_flow()->mutable_proposal() = pass.proposal();
  return true;
}

void LastPass::Forget() const {
  std::error_code ignored;
  std::filesystem::remove(path_, ignored);
}

void LastPass::Note(const TokenReplacer& tokens, v1::RunResult& result) const {
  // A merge removes the folder of a shard that holds nothing else.
  if (options_.shard && !options_.changed) return;
  const absl::Status noted = Write(tokens, result);
  if (options_.changed) result.mutable_flow()->set_always_runs(std::string(noted.message()));
}

absl::Status LastPass::Write(const TokenReplacer& tokens, const v1::RunResult& result) const {
  RETURN_IF_ERROR(key_.status());
  ASSIGN_OR_RETURN(const auto recording, Recording::Open(plan_.session.transcript));
  if (recording->HasLostData()) return absl::DataLossError("its transcript could not be written whole");
  for (const v1::Step& step : recording->steps()) RETURN_IF_ERROR(RefuseUnrepeatable(step));
  v1::Pass pass;
  RETURN_IF_ERROR(NoteResponses(*recording, tokens, *run_.flow, plan_, pass));
  if (Key() != key_) return absl::OkStatus();  // The goldens changed during the run.
  pass.set_key(*key_);
  *pass.mutable_proposal() = result.flow().proposal();
  *pass.mutable_warnings() = result.warnings();
  return WriteFile(path_, pass.SerializeAsString(),
                   std::filesystem::perms::owner_read | std::filesystem::perms::owner_write);
}

}  // namespace retake
