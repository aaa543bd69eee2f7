#include <filesystem>

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include "base/files.h"
#include "base/text.h"
#include "cli/command.h"
#include "flow/scaffold.h"

namespace retake::cli {
namespace {

class Init : public Command {
 public:
  Usage Describe() override {
    return {"init",
            "Write a retake.yaml and a first flow for a project",
            "retake init",
            {{"DIR", &folder_, "The project (default: the working folder)"}}};
  }

  absl::StatusOr<Exit> Run() override {
    ASSIGN_OR_RETURN(const Scaffold scaffold, ScaffoldFor(folder_));
    PrintLine("Found " + absl::StrJoin(scaffold.kinds, " and "));
    for (const auto& [name, text] : scaffold.files) {
      const std::filesystem::path path = (folder_ / name).lexically_normal();
      const bool is_there = IsTaken(path) || (path.extension() == ".yaml" &&
                                              IsTaken(std::filesystem::path(path).replace_extension(".yml")));
      if (!is_there) RETURN_IF_ERROR(WriteFile(path, text));
      PrintLine(absl::StrCat(is_there ? "kept  " : "wrote ", path.string()));
    }
    PrintLine("\nNext:");
    if (!scaffold.install_command.empty()) PrintLine("  " + scaffold.install_command);
    PrintLine("  retake check " + ShellWord((folder_ / kFlowsFolder).lexically_normal().string()));
    PrintLine("  retake approve");
    PrintLine("Commit the flows with their goldens, and add retake-results to .gitignore.");
    return Exit::kFine;
  }

 private:
  // Also by a link that leads nowhere.
  static bool IsTaken(const std::filesystem::path& path) {
    std::error_code ignored;
    return std::filesystem::exists(std::filesystem::symlink_status(path, ignored));
  }

  std::filesystem::path folder_ = ".";
};

const Registration<Init> kInit;

}  // namespace
}  // namespace retake::cli
