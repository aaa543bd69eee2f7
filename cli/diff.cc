#include <algorithm>
#include <iostream>

#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>

#include "base/protobuf.h"
#include "base/text.h"
#include "cli/command.h"
#include "compare/files.h"
#include "compare/wording.h"

namespace retake::cli {
namespace {

absl::StatusOr<v1::Rect> ParseMask(absl::string_view text) {
  std::vector<double> numbers;
  for (const absl::string_view part : absl::StrSplit(text, ',')) {
    if (!absl::SimpleAtod(part, &numbers.emplace_back())) numbers.resize(5);
  }
  if (numbers.size() != 4)
    return absl::InvalidArgumentError(absl::StrCat("--mask takes X,Y,WIDTH,HEIGHT, not \"", text, "\""));
  v1::Rect mask;
  mask.set_x(numbers[0]);
  mask.set_y(numbers[1]);
  mask.set_width(numbers[2]);
  mask.set_height(numbers[3]);
  return mask;
}

class Diff : public Command {
 public:
  Usage Describe() override {
    return {
        "diff",
        "Compare two PNG images, or two folders of them",
        "retake diff before.png after.png -o difference.png",
        {{.names = "EXPECTED", .value = &expected_, .help = "An image or a folder", .required = true},
         {.names = "ACTUAL", .value = &actual_, .help = "Another", .required = true},
         {"-o,--output", &output_, "Where to draw a difference: a PNG file, or a folder for folders", "PATH"},
         {"--exact", &options_.exact, "Count every pixel that differs, noise included"},
         {"--mask", &masks_, "Leave out this rectangle; may be repeated", "X,Y,W,H"},
         {"--color-limit", &options_.color_limit, "Pass a pixel whose channels differ by at most this, out of 255",
          "LEVELS"},
         {"--area-limit", &options_.area_limit, "Pass an image in which at most this many pixels changed", "PIXELS"},
         {"--json", &json_, "Print the result as JSON"}}};
  }

  absl::StatusOr<Exit> Run() override {
    for (const std::string& text : masks_) {
      ASSIGN_OR_RETURN(options_.masks.emplace_back(), ParseMask(text));
    }
    std::error_code unreadable;
    const bool folders = is_directory(expected_, unreadable) || is_directory(actual_, unreadable);
    return folders ? RunOnFolders() : RunOnFiles();
  }

 private:
  absl::StatusOr<Exit> RunOnFiles() const {
    ASSIGN_OR_RETURN(const v1::Comparison comparison, CompareFiles(expected_, actual_, options_, output_));
    if (json_) {
      std::cout << ToJson(comparison);
    } else {
      PrintLine(comparison.same() ? "The same" : "Different");
      for (const std::string& line : DescribeComparison(comparison)) PrintLine("  " + line);
    }
    return comparison.same() ? Exit::kFine : Exit::kDifferent;
  }

  absl::StatusOr<Exit> RunOnFolders() const {
    ASSIGN_OR_RETURN(const v1::FolderComparison result, CompareFolders(expected_, actual_, options_, output_));
    if (json_) {
      std::cout << ToJson(result);
    } else {
      PrintFolders(result);
    }
    if (std::ranges::any_of(result.files(), [](const auto& file) { return !file.error().empty(); }))
      return Exit::kFailed;
    return result.same() ? Exit::kFine : Exit::kDifferent;
  }

  void PrintFolders(const v1::FolderComparison& result) const {
    int same = 0;
    for (const v1::FileComparison& file : result.files()) {
      if (file.comparison().same()) {
        ++same;
      } else if (file.added() || file.removed()) {
        PrintLine(absl::StrCat(file.path(), ": only in ", (file.added() ? actual_ : expected_).string()));
      } else {
        PrintLine(file.error().empty() ? absl::StrCat(file.path(), ": ", SummarizeComparison(file.comparison()))
                                       : file.error());
      }
    }
    PrintLine(absl::StrCat(same, " of ", CountOf(result.files_size(), "image"), " the same"));
  }

  std::filesystem::path expected_;
  std::filesystem::path actual_;
  std::filesystem::path output_;
  std::vector<std::string> masks_;
  CompareOptions options_;
  bool json_ = false;
};

const Registration<Diff> kDiff;

}  // namespace
}  // namespace retake::cli
