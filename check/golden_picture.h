#pragma once

// A golden is stored recompressed, with the blob id of the picture that the browser took. An equal picture is
// therefore known by its hash, with no decoding.

#include <filesystem>
#include <map>
#include <set>
#include <stop_token>
#include <string>

#include <absl/strings/string_view.h>

namespace retake {

// The blob id of the picture that a golden's file stands for.
std::string PictureIdOf(absl::string_view golden);

// The goldens for the browser's pictures in these files, by those pictures' blob ids, made on every core. It leaves
// out a picture that cannot be read or made smaller, and those that `stop` cuts off.
std::map<std::string, std::string> PackGoldens(const std::set<std::filesystem::path>& pictures,
                                               const std::stop_token& stop);

}  // namespace retake
