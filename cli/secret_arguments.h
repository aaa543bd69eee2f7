#pragma once

#include <string>
#include <vector>

#include <absl/strings/str_cat.h>

#include "cli/command.h"
#include "flow/secret_variables.h"

namespace retake::cli {

// The option --secret, which names a variable since other users can see a command's arguments.
class SecretArguments {
 public:
  Argument argument(std::string help = "Enter the run's next secret again, from this variable") {
    return {"--secret", &variables_, std::move(help), "VAR"};
  }

  const std::vector<std::string>& variables() const { return variables_; }

  absl::StatusOr<std::vector<std::string>> Values() const {
    std::vector<std::string> values;
    for (const std::string& variable : variables_) {
      absl::StatusOr<std::string> value = ReadSecretVariable(variable);
      // The argument is not repeated, since it may be the secret itself.
      if (!value.ok() || value->empty()) {
        return absl::FailedPreconditionError(
            absl::StrCat("--secret takes the name of an environment variable, and number ", values.size() + 1,
                         " names none that is set"));
      }
      values.push_back(*std::move(value));
    }
    return values;
  }

 private:
  std::vector<std::string> variables_;
};

}  // namespace retake::cli
