#pragma once

// The pages that show the card. Each is one HTML file that needs no server and no network.

#include <filesystem>
#include <string>

#include "base/status.h"
#include "recorder/recording.h"
#include "retake/v1/results.pb.h"

namespace retake {

inline constexpr char kReportFileName[] = "report.html";

// Equal for equal results. A report that can approve carries that of its own.
std::string ResultsFingerprint(const v1::Results& results);

// Where a report's pictures are.
enum class ReportPictures : uint8_t {
  kInside,
  // Inside while they are few. Past kMaxPicturesInside, the page names their files, relative to itself.
  kBesideIfMany,
};

inline constexpr size_t kMaxPicturesInside = size_t{10} << 20;
// A report that can approve has a server, which gives those files under this path.
inline constexpr char kServedPictures[] = "/pictures/";

// The report of a check or a replay, with the pictures that the steps name in `folder`. A picture that is missing, or
// whose path leads out of the folder, is shown as missing. With `can_approve` it has buttons that post to
// /api/approve, and it asks /api/approvals what is approved. Otherwise it shows `approvals`.
std::string RenderReport(v1::Results results, const std::filesystem::path& folder, bool can_approve = false,
                         const v1::Approvals& approvals = {}, ReportPictures pictures = ReportPictures::kBesideIfMany);

// A picture that lies beside a report. NOT_FOUND for any other file, and for a name that leads out of the folder.
absl::StatusOr<std::string> ReadReportPicture(const std::filesystem::path& folder, const std::filesystem::path& name);

// Writes RenderReport's page as report.html in `folder`.
absl::Status WriteReport(const v1::Results& results, const std::filesystem::path& folder);

// Where the pictures that an imported agent saw are kept: "run.seen" for "run.yaml" and for "run.retake". Each is
// named by the step that it follows, as 001.png, 002.jpg or 003.webp.
std::filesystem::path SeenFolder(const std::filesystem::path& flow_or_transcript);

// The card for a transcript. The pictures in `seen_folder`, if one is named, are shown beside the steps' own.
absl::StatusOr<std::string> RenderTranscript(const Recording& recording, const std::filesystem::path& seen_folder = {});

}  // namespace retake
