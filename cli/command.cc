#include "cli/command.h"

#include <iostream>

#include "base/text.h"
#include "recorder/secrets.h"

namespace retake::cli {

std::vector<Command*>& Commands() {
  static std::vector<Command*> commands;
  return commands;
}

void PrintLine(absl::string_view text) { std::cout << Printable(WithoutUrlPasswords(text)) + "\n" << std::flush; }

void Warn(absl::string_view text) { std::cerr << "retake: warning: " + Printable(WithoutUrlPasswords(text)) + "\n"; }

}  // namespace retake::cli
