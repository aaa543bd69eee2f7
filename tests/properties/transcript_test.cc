#include <google/protobuf/util/message_differencer.h>

#include "recorder/recording.h"
#include "recorder/transcript_writer.h"
#include "tests/properties/properties.h"
#include "tests/support/support.h"

namespace retake {
namespace {

using google::protobuf::util::MessageDifferencer;

// A finished transcript of arbitrary steps.
struct Written {
  Written() {
    const auto writer = Must(TranscriptWriter::Create(path, {}));
    header_end = file_size(path);
    for (int index = 1, count = Between(0, 6); index <= count; ++index) {
      pictures.push_back(*rc::gen::string<std::string>() + std::string(Between(0, 300), 'x'));
      v1::Record record;
      v1::Step& step = *record.mutable_step();
      step.set_index(index);
      step.mutable_action()->mutable_type()->set_text(AnyText());
      step.mutable_screenshot()->set_blob_id(Must(writer->AddBlob(pictures.back(), /*compress=*/Between(0, 1) == 1)));
      Must(writer->Append(record));
      steps.push_back(step);
      step_ends.push_back(file_size(path));
    }
    Must(writer->Finish(""));
    bytes = Contents(path);
  }

  // Asserts that a recording has exactly the steps that end within the first `size` bytes.
  void AssertStepsWithin(size_t size, const Recording& recording) const {
    const size_t count = std::ranges::upper_bound(step_ends, size) - step_ends.begin();
    RC_ASSERT(recording.steps().size() == count);
    for (size_t index = 0; index < count; ++index) {
      RC_ASSERT(MessageDifferencer::Equals(recording.steps()[index], steps[index]));
      RC_ASSERT(Must(recording.ReadBlob(steps[index].screenshot().blob_id())) == pictures[index]);
    }
  }

  size_t AnyOffset() const { return Between(0, static_cast<int>(bytes.size()) - 1); }

  Scratch scratch;
  std::filesystem::path path = scratch / "run.retake";
  std::vector<v1::Step> steps;
  std::vector<std::string> pictures;
  size_t header_end = 0;
  std::vector<size_t> step_ends;
  std::string bytes;
};

TEST(TranscriptProperty, WhatIsWrittenIsReadAndIsOneMessage) {
  CheckProperty([] {
    const Written written;
    const auto recording = Must(Recording::Open(written.path));
    written.AssertStepsWithin(written.bytes.size(), *recording);
    RC_ASSERT(recording->Caveat().empty());
    RC_ASSERT(v1::Transcript().ParseFromString(written.bytes));
  });
}

TEST(TranscriptProperty, AnyPrefixReadsAsWholeSteps) {
  CheckProperty([] {
    const Written written;
    const size_t size = written.AnyOffset();
    const auto recording = Recording::Open(written.scratch.Write("cut.retake", written.bytes.substr(0, size)));
    RC_ASSERT(recording.ok() == (size >= written.header_end));
    if (!recording.ok()) return;
    written.AssertStepsWithin(size, **recording);
    RC_ASSERT(!(*recording)->Caveat().empty());
  });
}

TEST(TranscriptProperty, AnyFlippedBitIsReportedAndTheStepsBeforeItAreKept) {
  CheckProperty([] {
    Written written;
    const size_t offset = written.AnyOffset();
    written.bytes[offset] = static_cast<char>(written.bytes[offset] ^ (1 << Between(0, 7)));
    const auto recording = Recording::Open(written.scratch.Write("flipped.retake", written.bytes));
    RC_ASSERT(recording.ok() == (offset >= written.header_end));
    if (!recording.ok()) return;
    written.AssertStepsWithin(offset, **recording);
    RC_ASSERT(!(*recording)->fault().ok());
  });
}

}  // namespace
}  // namespace retake
