#include "recorder/repair.h"

#include "recorder/transcript_reader.h"

namespace retake {

absl::StatusOr<Repaired> Repair(const std::filesystem::path& damaged, const std::filesystem::path& output) {
  ASSIGN_OR_RETURN(const TranscriptReader reader, TranscriptReader::Open(damaged));
  std::error_code error;
  if (std::filesystem::equivalent(damaged, output, error)) {
    return absl::InvalidArgumentError("the repaired file needs a name of its own, so that nothing is lost");
  }
  Repaired repaired;
  uint64_t whole = 0;
  for (uint64_t offset = 0; offset < reader.size(); whole = offset) {
    const absl::StatusOr<v1::Record> record = reader.Read(offset);
    if (!record.ok()) {
      repaired.fault = std::string(record.status().message());
      break;
    }
    repaired.steps += record->has_step() ? 1 : 0;
  }
  if (output.has_parent_path()) RETURN_IF_ERROR(MakeFolders(output.parent_path()));
  std::filesystem::copy_file(damaged, output, std::filesystem::copy_options::overwrite_existing, error);
  if (!error) std::filesystem::permissions(output, std::filesystem::perms{0600}, error);
  if (!error) std::filesystem::resize_file(output, whole, error);
  if (error) return absl::UnavailableError(output.string() + ": " + error.message());
  return repaired;
}

}  // namespace retake
