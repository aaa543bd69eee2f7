#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include <absl/strings/string_view.h>

namespace retake {

// At most `limit` bytes of UTF-8 text, cut between characters and ended with "…" if it was longer.
std::string Shorten(absl::string_view text, size_t limit);

// One code point of UTF-8 text.
struct Character {
  char32_t code;
  absl::string_view bytes;
};

// A byte that is not UTF-8 comes as a character of its own, with the code U+FFFD.
std::vector<Character> Characters(absl::string_view text);

// Text that a protobuf string can hold: bytes that are not UTF-8 become U+FFFD.
std::string ValidUtf8(absl::string_view bytes);

// Such as "1 step" or "3 steps".
std::string CountOf(size_t count, absl::string_view noun);

// Such as "512 bytes" or "64 MiB".
std::string FormatBytes(size_t count);

// One word of a POSIX shell command, quoted only if it needs to be.
std::string ShellWord(absl::string_view word);

// Text that is safe to print on a terminal: control characters other than tab and newline become "\x1b" and the like.
std::string Printable(absl::string_view text);

// Whether all of `text` matches `glob`, in which "*" stands for any run of characters and nothing else is special.
bool MatchesGlob(absl::string_view text, absl::string_view glob);

}  // namespace retake
