#include "report/report.h"

#include <algorithm>

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>
#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>

#include "recorder/format.h"
#include "report/page.h"
#include "report/requests.h"

namespace retake {
namespace {

namespace fs = std::filesystem;

// A results folder may come from a stranger, so neither ".." nor a link may lead out of it.
absl::StatusOr<fs::path> FindInside(const fs::path& folder, const fs::path& name) {
  std::error_code error;
  const fs::path root = fs::canonical(folder.empty() ? "." : folder, error);
  fs::path file = error ? "" : fs::canonical(root / name, error);
  if (error || std::ranges::mismatch(root, file).in1 != root.end() || !fs::is_regular_file(file, error)) {
    return absl::NotFoundError(absl::StrCat(name.string(), " is not a file inside ", folder.string()));
  }
  return file;
}

absl::StatusOr<std::string> ReadInside(const fs::path& folder, const fs::path& name) {
  ASSIGN_OR_RETURN(const fs::path file, FindInside(folder, name));
  return ReadFile(file, kMaxBlobSize);
}

// Whether the pictures, each counted once, are small enough to go into the page.
bool FitInside(const std::vector<std::string*>& paths, const fs::path& folder) {
  absl::flat_hash_set<std::string> ids;
  size_t size = 0;
  for (const std::string* path : paths) {
    const std::string content = ReadInside(folder, *path).value_or("");
    if (ids.insert(BlobId(content)).second) size += content.size();
    if (size > kMaxPicturesInside) return false;
  }
  return true;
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

std::string RenderReport(v1::Results results, const fs::path& folder, bool can_approve, const v1::Approvals& approvals,
                         ReportPictures pictures) {
  Page page("report");
  if (can_approve) page.AddData("fingerprint", JsonString(ResultsFingerprint(results)));
  page.AddData("approvals", JsonLine(approvals));
  results.clear_shard();
  std::vector<std::string*> paths;
  for (v1::RunResult& run : *results.mutable_runs()) {
    if (run.has_flow()) run.mutable_flow()->clear_goldens_seen();
    for (v1::StepResult& step : *run.mutable_steps()) {
      TrimForCard(*step.mutable_step());
      for (std::string* path :
           {step.mutable_expected_path(), step.mutable_actual_path(), step.mutable_difference_path()}) {
        if (!path->empty()) paths.push_back(path);
      }
    }
  }
  const bool inside = pictures == ReportPictures::kInside || FitInside(paths, folder);
  for (std::string* path : paths) {
    if (inside) {
      const absl::StatusOr<std::string> content = ReadInside(folder, *path);
      *path = content.ok() ? page.AddPicture(*content) : "missing";
    } else {
      *path =
          FindInside(folder, *path).ok() ? absl::StrCat(".", can_approve ? kServedPictures : "/", *path) : "missing";
    }
  }
  if (!inside) page.AddData("pictures_beside", "true");
  page.AddData("results", JsonLine(results));
  return std::move(page).Render();
}

absl::StatusOr<std::string> ReadReportPicture(const fs::path& folder, const fs::path& name) {
  ASSIGN_OR_RETURN(const fs::path file, FindInside(folder, name));
  if (file.extension() != ".png") return absl::NotFoundError(name.string() + " is not a picture");
  return ReadFile(file, kMaxBlobSize);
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
  ASSIGN_OR_RETURN(const std::string requests, RequestsForCard(recording.path()));
  page.AddData("requests", requests);
  page.AddData("caveat", JsonString(recording.Caveat()));
  if (recording.end()) page.AddData("end", JsonLine(*recording.end()));
  if (!seen_folder.empty()) {
    ASSIGN_OR_RETURN(const std::string seen, AddSeenPictures(page, seen_folder));
    page.AddData("seen", seen);
  }
  return std::move(page).Render();
}

}  // namespace retake
