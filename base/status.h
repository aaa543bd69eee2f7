#pragma once

#include <utility>

#include <absl/status/status.h>
#include <absl/status/statusor.h>
#include <absl/strings/string_view.h>

// Returns from the calling function if the absl::Status is an error.
#define RETURN_IF_ERROR(expression)                                             \
  do {                                                                          \
    if (absl::Status returned_failure = (expression); !returned_failure.ok()) { \
      return returned_failure;                                                  \
    }                                                                           \
  } while (false)

// Assigns the value of an absl::StatusOr, or returns its error from the calling function.
#define ASSIGN_OR_RETURN(declaration, ...) \
  RETAKE_ASSIGN_OR_RETURN(RETAKE_JOIN(result_, __LINE__), declaration, __VA_ARGS__)

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are declarations.
#define RETAKE_ASSIGN_OR_RETURN(result, declaration, ...) \
  auto result = (__VA_ARGS__);                            \
  if (!result.ok()) return std::move(result).status();    \
  declaration = *std::move(result)
// NOLINTEND(bugprone-macro-parentheses)
#define RETAKE_JOIN(a, b) RETAKE_JOIN_EXPANDED(a, b)
#define RETAKE_JOIN_EXPANDED(a, b) a##b

namespace retake {

// The same status with "context: " before its message. OK stays OK.
absl::Status WithContext(const absl::Status& status, absl::string_view context);

// The status for the current errno, worded as "what: No such file or directory".
absl::Status ErrnoStatus(absl::string_view what);

}  // namespace retake
