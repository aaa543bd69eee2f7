#include "report/report.h"

#include <algorithm>

#include <absl/container/flat_hash_map.h>
#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>

#include "recorder/format.h"
#include "report/page.h"

namespace retake {
namespace {

namespace fs = std::filesystem;

// A results folder may come from a stranger, so neither ".." nor a link may lead out of it.
absl::StatusOr<std::string> ReadInside(const fs::path& folder, const fs::path& name) {
  std::error_code error;
  const fs::path root = fs::canonical(folder.empty() ? "." : folder, error);
  const fs::path file = error ? "" : fs::canonical(root / name, error);
  if (error || std::ranges::mismatch(root, file).in1 != root.end() || !fs::is_regular_file(file, error)) {
    return absl::NotFoundError(absl::StrCat(name.string(), " is not a file inside ", folder.string()));
  }
  return ReadFile(file, kMaxBlobSize);
}

// Adds the folder's pictures to the page, and returns their ids by step as JSON.
absl::StatusOr<std::string> AddSeenPictures(Page& page, const fs::path& folder) {
  std::error_code error;
  std::vector<fs::path> files(fs::directory_iterator(folder, error), {});
  if (error) return absl::NotFoundError(absl::StrCat(folder.string(), ": ", error.message()));
  std::ranges::sort(files);
  std::vector<std::string> members;
  for (const fs::path& file : files) {
    const std::string ending = absl::AsciiStrToLower(file.extension().string());
    uint32_t index = 0;
    if (ending != ".png" && ending != ".jpg" && ending != ".jpeg" && ending != ".webp" && ending != ".gif") continue;
    if (!absl::SimpleAtoi(file.stem().string(), &index)) continue;
    ASSIGN_OR_RETURN(const std::string content, ReadInside(folder, file.filename()));
    members.push_back(absl::StrCat("\"", index, "\":\"", page.AddPicture(content), "\""));
  }
  return absl::StrCat("{", absl::StrJoin(members, ","), "}");
}

}  // namespace

std::string ResultsFingerprint(const v1::Results& results) {
  std::string bytes;
  {
    google::protobuf::io::StringOutputStream stream(&bytes);
    google::protobuf::io::CodedOutputStream coded(&stream);
    coded.SetSerializationDeterministic(true);  // A map's entries otherwise come in any order.
    results.SerializeToCodedStream(&coded);
  }
  return BlobId(bytes).substr(0, 16);
}

std::string RenderReport(v1::Results results, const fs::path& folder, bool can_approve,
                         const v1::Approvals& approvals) {
  Page page("report");
  if (can_approve) page.AddData("fingerprint", JsonString(ResultsFingerprint(results)));
  page.AddData("approvals", JsonLine(approvals));
  results.clear_shard();
  const auto replace_with_id = [&](std::string& path) {
    if (path.empty()) return;
    const absl::StatusOr<std::string> content = ReadInside(folder, path);
    path = content.ok() ? page.AddPicture(*content) : "missing";
  };
  for (v1::RunResult& run : *results.mutable_runs()) {
    if (run.has_flow()) run.mutable_flow()->clear_goldens_seen();
    for (v1::StepResult& step : *run.mutable_steps()) {
      TrimForCard(*step.mutable_step());
      replace_with_id(*step.mutable_expected_path());
      replace_with_id(*step.mutable_actual_path());
      replace_with_id(*step.mutable_difference_path());
    }
  }
  page.AddData("results", JsonLine(results));
  return std::move(page).Render();
}

absl::Status WriteReport(const v1::Results& results, const fs::path& folder) {
  return WriteFile(folder / kReportFileName, RenderReport(results, folder));
}

fs::path SeenFolder(const fs::path& flow_or_transcript) {
  return fs::path(flow_or_transcript).replace_extension(".seen");
}

absl::StatusOr<std::string> RenderTranscript(const Recording& recording, const fs::path& seen_folder) {
  Page page("transcript");
  absl::flat_hash_map<std::string, std::string> picture_ids;
  std::vector<std::string> steps;
  for (v1::Step step : recording.steps()) {
    TrimForCard(step);
    if (step.has_screenshot()) {
      std::string& id = picture_ids[step.screenshot().blob_id()];
      if (id.empty()) {
        const absl::StatusOr<std::string> content = recording.ReadBlob(step.screenshot().blob_id());
        id = content.ok() ? page.AddPicture(*content) : "missing";
      }
      step.mutable_screenshot()->set_blob_id(id);
    }
    steps.push_back(JsonLine(step));
  }
  page.AddData("name", JsonString(recording.path().filename().string()));
  page.AddData("header", JsonLine(HeaderForCard(recording.header())));
  page.AddData("steps", absl::StrCat("[", absl::StrJoin(steps, ","), "]"));
  page.AddData("caveat", JsonString(recording.Caveat()));
  if (recording.end()) page.AddData("end", JsonLine(*recording.end()));
  if (!seen_folder.empty()) {
    ASSIGN_OR_RETURN(const std::string seen, AddSeenPictures(page, seen_folder));
    page.AddData("seen", seen);
  }
  return std::move(page).Render();
}

}  // namespace retake
