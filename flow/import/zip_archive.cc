#include "flow/import/zip_archive.h"

#include <absl/cleanup/cleanup.h>
#include <absl/strings/str_cat.h>
#include <zip.h>

#include "base/text.h"

namespace retake::import {

ZipArchive::ZipArchive(zip* archive, size_t limit) : archive_(archive, zip_discard), limit_(limit) {}

absl::StatusOr<ZipArchive> ZipArchive::Open(absl::string_view bytes, size_t limit) {
  zip_error_t error;
  zip_error_init(&error);
  const absl::Cleanup free_error = [&] { zip_error_fini(&error); };
  zip_source_t* source = zip_source_buffer_create(bytes.data(), bytes.size(), /*freep=*/0, &error);
  if (zip* archive = zip_open_from_source(source, ZIP_RDONLY, &error)) return ZipArchive(archive, limit);
  zip_source_free(source);
  return absl::InvalidArgumentError(absl::StrCat("the zip file is damaged or cut short: ", zip_error_strerror(&error)));
}

std::vector<std::string> ZipArchive::Names() const {
  std::vector<std::string> names;
  for (zip_int64_t index = 0; index < zip_get_num_entries(archive_.get(), 0); ++index) {
    if (const char* name = zip_get_name(archive_.get(), index, 0)) names.emplace_back(name);
  }
  return names;
}

absl::StatusOr<std::string> ZipArchive::Read(const std::string& name) {
  zip_stat_t stat;
  const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> file(zip_fopen(archive_.get(), name.c_str(), 0), zip_fclose);
  if (file == nullptr || zip_stat(archive_.get(), name.c_str(), 0, &stat) != 0) {
    return absl::InvalidArgumentError(absl::StrCat(name, ": ", zip_strerror(archive_.get())));
  }
  if (stat.size > limit_ - unpacked_) {
    return absl::ResourceExhaustedError(absl::StrCat("it unpacks to more than ", FormatBytes(limit_)));
  }
  unpacked_ += stat.size;
  // Asking for a byte too many reaches the end, where the checksum is tested.
  std::string content(stat.size + 1, '\0');
  if (zip_fread(file.get(), content.data(), content.size()) != static_cast<zip_int64_t>(stat.size)) {
    return absl::DataLossError(absl::StrCat(name, " is damaged"));
  }
  content.pop_back();
  return content;
}

}  // namespace retake::import
