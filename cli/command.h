#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "base/status.h"

namespace retake::cli {

// The exit status of a command that did its job. One that could not returns an error, and Retake exits with 2.
enum class Exit { kFine = 0, kDifferent = 1, kFailed = 2 };

// A flag, an option or a positional argument. Describing them as data keeps CLI11, which takes ten seconds to
// compile, in main.cc alone.
struct Argument {
  // "-o,--output" for an option, or "FILE" for a positional argument.
  std::string names;
  // Receives the value. What it holds beforehand is the default. A bool makes a flag.
  std::variant<bool*, int*, double*, std::string*, std::filesystem::path*, std::vector<std::string>*,
               std::vector<std::filesystem::path>*, std::optional<int>*, std::optional<double>*>
      value;
  std::string help;
  // Stands for an option's value in the help, such as "DIR".
  std::string placeholder;
  bool required = false;
  // If not empty, the only values allowed.
  std::vector<std::string> choices;
  // An environment variable that gives the value when the command line does not.
  std::string variable;
};

// A subcommand. Its arguments point into the object.
class Command {
 public:
  struct Usage {
    std::string name;
    std::string summary;
    std::string example;
    std::vector<Argument> arguments;
  };

  virtual ~Command() = default;
  virtual Usage Describe() = 0;
  virtual absl::StatusOr<Exit> Run() = 0;
};

// Every subcommand. Each file adds its own: `const Registration<Export> kExport;`.
std::vector<Command*>& Commands();

template <typename T>
class Registration {
 public:
  Registration() { Commands().push_back(&command_); }

 private:
  mutable T command_;
};

// Prints a line, with control characters made harmless and without the password of any URL.
void PrintLine(absl::string_view text);

// Prints "retake: warning: ..." on the standard error.
void Warn(absl::string_view text);

}  // namespace retake::cli
