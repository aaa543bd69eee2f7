#include "recorder/format.h"

#include "recorder/recording.h"
#include "tests/support/support.h"

namespace retake {
namespace {

TEST(Format, ANewerVersionIsRefused) {
  v1::Record record;
  record.mutable_header()->set_format_version(kFormatVersion + 1);
  const Scratch scratch;
  EXPECT_THAT(Recording::Open(scratch.Write("run.retake", EncodeRecord(record))),
              FailsWith(absl::StatusCode::kFailedPrecondition, "upgrade Retake to open it"));
}

TEST(Format, ABlobThatUnpacksPastTheLimitIsRefused) {
  const std::string content(kMaxBlobSize + 1, 'x');
  const v1::Blob blob = PackBlob("id", content, /*compress=*/true);
  ASSERT_LT(blob.data().size(), size_t{1} << 20);
  EXPECT_FALSE(UnpackBlob(blob).ok());
}

}  // namespace
}  // namespace retake
