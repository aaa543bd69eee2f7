#include <algorithm>
#include <csignal>
#include <iostream>
#include <map>
#include <type_traits>

#include <CLI/CLI.hpp>

#include "base/text.h"
#include "cli/command.h"
#include "recorder/secrets.h"

namespace retake::cli {
namespace {

void AddArgument(CLI::App& app, const Argument& argument) {
  CLI::Option* option = std::visit(
      [&]<typename T>(T* value) {
        if constexpr (std::is_same_v<T, bool>) {
          return app.add_flag(argument.names, *value, argument.help);
        } else {
          return app.add_option(argument.names, *value, argument.help)->type_name(argument.placeholder);
        }
      },
      argument.value);
  option->required(argument.required)->envname(argument.variable);
  if (option->nonpositional()) option->allow_extra_args(false);  // A repeatable option takes one value each time.
  if (!argument.choices.empty()) option->transform(CLI::IsMember(argument.choices, CLI::ignore_case));
}

int Fail(absl::string_view message) {
  std::cerr << "retake: " << Printable(WithoutUrlPasswords(message)) << "\n";
  return static_cast<int>(Exit::kFailed);
}

int Main(int argc, char** argv) {
  CLI::App app("Records browser sessions, replays them byte for byte, and checks them against goldens.", "retake");
  app.set_version_flag("--version", "retake " RETAKE_VERSION);
  app.require_subcommand(0, 1);

  Command* chosen = nullptr;
  std::map<std::string, std::pair<Command*, Command::Usage>> commands;
  for (Command* command : Commands()) {
    Command::Usage usage = command->Describe();
    auto& described = commands[usage.name];
    described = {command, std::move(usage)};
  }
  for (const auto& [name, described] : commands) {
    const auto& [command, usage] = described;
    CLI::App& subcommand = *app.add_subcommand(name, usage.summary);
    // Setting up the options of every command would take a sixth of the program's start.
    if (std::find(argv + 1, argv + argc, name) == argv + argc) continue;
    subcommand.footer("Example:\n  " + usage.example)->callback([&chosen, named = command] { chosen = named; });
    for (const Argument& argument : usage.arguments) AddArgument(subcommand, argument);
  }

  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& help) {
    return app.exit(help);
  } catch (const CLI::ParseError& error) {
    return Fail(std::string(error.what()) + " (see --help)");
  }
  if (chosen == nullptr) {
    std::cerr << app.help();
    return static_cast<int>(Exit::kFailed);
  }
  const absl::StatusOr<Exit> exit = chosen->Run();
  return exit.ok() ? static_cast<int>(*exit) : Fail(exit.status().message());
}

}  // namespace
}  // namespace retake::cli

int main(int argc, char** argv) {
  // A reader that has gone, or a file past its size limit, is an error for the writer to report.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    return retake::cli::Main(argc, argv);
  } catch (const std::exception& error) {
    return retake::cli::Fail(error.what());
  }
}
