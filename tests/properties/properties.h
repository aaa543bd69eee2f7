#pragma once

// Property tests. They are seeded, so a failure repeats. RC_PARAMS="seed=7 max_success=10000" explores further.

#include <cstdlib>
#include <string>
#include <vector>

#include <gtest/gtest.h>
#include <rapidcheck.h>

namespace retake {

// From `low` to `high`, both included.
inline int Between(int low, int high) { return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(low, high + 1)); }

// UTF-8 text, made mostly of what means something to YAML.
inline std::string AnyText() {
  static const std::vector<std::string> kPieces = {
      "a",  "007", "1e3", "null", "~",  "true", "no",   "450,300", " ",  "\t",     "\n",     "\r",     ": ",    " #",
      "- ", "---", "'",   "\"",   "\\", "{",    "}",    "[",       "]",  ",",      "&",      "*",      "!",     "|",
      ">",  "%",   "@",   "?",    "$",  "\x01", "\x7f", "é",       "😀", "\u0085", "\u00a0", "\u2028", "\ufeff"};
  std::string text;
  for (int count = Between(0, 4); count > 0; --count) text += *rc::gen::elementOf(kPieces);
  return text;
}

// Fails the test, with the smallest case that RapidCheck can find, unless `property` holds for all that it draws.
inline void CheckProperty(void (*property)()) {
  setenv("RC_PARAMS", "seed=1 max_success=200", /*replace=*/0);
  EXPECT_TRUE(rc::check(property));
}

}  // namespace retake
