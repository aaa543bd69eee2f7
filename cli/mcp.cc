#include <unistd.h>

#include <array>
#include <cstdlib>

#include "cli/secret_arguments.h"
#include "cli/service_arguments.h"
#include "cli/stop_signals.h"
#include "cli/viewport_argument.h"
#include "flow/storage_state.h"
#include "harness/actions/validate.h"
#include "service/mcp/mcp_server.h"

namespace retake::cli {
namespace {

// An MCP host starts its servers in a folder of its own choosing, often one that cannot be written to.
std::filesystem::path UsersTranscriptFolder() {
  for (const auto& [variable, rest] :
       {std::pair{"XDG_STATE_HOME", "retake"}, std::pair{"HOME", ".local/state/retake"}}) {
    const char* base = std::getenv(variable);
    if (base != nullptr && *base == '/') return std::filesystem::path(base) / rest / "transcripts";
  }
  return "retake-transcripts";
}

class Mcp : public Command {
 public:
  Usage Describe() override {
    return {
        "mcp", "Give a model a browser and its recordings, as an MCP server on the standard input and output",
        "retake mcp --format webp",
        arguments_.After(
            {{"--dir", &folder_, "Where sessions are recorded (default: ~/.local/state/retake/transcripts)", "DIR"},
             {"--viewport", &viewport_, "The page's size (default: 1024x720)", "WxH"},
             {"--storage-state", &storage_state_, "Start each launch with this Playwright storage state", "FILE"},
             {"--upload-dir", &upload_folders_, "Let the model upload the files in this folder", "DIR"},
             {"--flow-dir", &flow_folder_, "Where the model saves flows and goldens (default: flows, in --dir)", "DIR"},
             {"--no-screenshots", &no_screenshots_, "Send a picture only when the model asks for one"},
             secrets_.argument("Let the model type this variable's value by its name, without seeing it"),
             {.names = "--format",
              .value = &format_,
              .help = "How screenshots are sent (default: png)",
              .choices = {"png", "jpeg", "webp"}}})};
  }

  absl::StatusOr<Exit> Run() override {
    const StopSignals signals;
    mcp::ToolOptions tool{.screenshots = !no_screenshots_};
    for (const std::filesystem::path& folder : upload_folders_) {
      std::error_code error;
      tool.upload_folders.push_back(canonical(folder, error));
      if (error || !is_directory(folder, error)) return absl::NotFoundError(folder.string() + " is not a folder");
    }
    ASSIGN_OR_RETURN(tool.settings, SettingsWithViewport(viewport_));
    if (!storage_state_.empty()) {
      ASSIGN_OR_RETURN(const std::string json, ReadFile(storage_state_, kMaxUploadSize));
      const absl::StatusOr<v1::StorageState> state = ParseStorageState(json);
      RETURN_IF_ERROR(WithContext(state.status(), storage_state_.string()));
      *tool.settings.mutable_storage_state() = *state;
    }
    ASSIGN_OR_RETURN(const std::vector<std::string> values, secrets_.Values());
    for (size_t i = 0; i < values.size(); ++i) tool.secrets[secrets_.variables()[i]] = values[i];
    tool.picture.set_format(format_ == "jpeg"   ? v1::PICTURE_FORMAT_JPEG
                            : format_ == "webp" ? v1::PICTURE_FORMAT_WEBP
                                                : v1::PICTURE_FORMAT_PNG);
    ASSIGN_OR_RETURN(RegistryOptions options, arguments_.Options(folder_.empty() ? UsersTranscriptFolder() : folder_));
    tool.flow_folder = flow_folder_.empty() ? options.folder / "flows" : flow_folder_;
    ASSIGN_OR_RETURN(const auto registry, Registry::Create(std::move(options)));
    // A client that no longer reads will close the input too.
    mcp::Server server(*registry, tool,
                       [](const std::string& line) { WriteAll(STDOUT_FILENO, line, "").IgnoreError(); });
    if (!ServeToEndOfInput(server, signals)) registry->Stop();
    return Exit::kFine;
  }

 private:
  // False if a signal came first.
  static bool ServeToEndOfInput(mcp::Server& server, const StopSignals& signals) {
    std::array<char, 65536> buffer;
    for (ssize_t count = 1; count > 0;) {
      if (signals.Wait(absl::InfiniteDuration(), STDIN_FILENO) == StopSignals::Event::kStop) return false;
      count = read(STDIN_FILENO, buffer.data(), buffer.size());
      server.Receive(count > 0 ? absl::string_view(buffer.data(), count) : "\n");
    }
    while (server.busy()) {
      if (signals.Wait(absl::Milliseconds(20)) == StopSignals::Event::kStop) return false;
    }
    return true;
  }

  ServiceArguments arguments_;
  SecretArguments secrets_;
  std::filesystem::path storage_state_;
  std::filesystem::path folder_;
  std::filesystem::path flow_folder_;
  std::vector<std::filesystem::path> upload_folders_;
  std::string viewport_;
  std::string format_;
  bool no_screenshots_ = false;
};

const Registration<Mcp> kMcp;

}  // namespace
}  // namespace retake::cli
