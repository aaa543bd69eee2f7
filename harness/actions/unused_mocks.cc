#include "harness/actions/unused_mocks.h"

#include <absl/strings/str_cat.h>

namespace retake {

void NoteUnusedMocks(Driver& ending, Journal& journal) {
  for (const std::string& pattern : ending.requests.answers().mocks().Unused())
    journal.Note(v1::EVENT_KIND_UNUSED_MOCK, absl::StrCat("No request used the mock of ", pattern), pattern);
}

}  // namespace retake
