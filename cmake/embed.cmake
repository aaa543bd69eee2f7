# Writes the text file INPUT as the C++ header OUTPUT. See retake_embed.
get_filename_component(name ${INPUT} NAME)
string(REGEX MATCHALL "[A-Za-z0-9]+" words ${name})
set(symbol k)
foreach(word IN LISTS words)
  string(SUBSTRING ${word} 0 1 initial)
  string(SUBSTRING ${word} 1 -1 rest)
  string(TOUPPER ${initial} initial)
  string(APPEND symbol ${initial}${rest})
endforeach()

file(READ ${INPUT} text)
string(LENGTH "${text}" length)
file(WRITE ${OUTPUT}.new "#pragma once
#include <absl/strings/string_view.h>
namespace retake::embedded {
inline constexpr absl::string_view ${symbol}{R\"embedded(${text})embedded\", ${length}};
}
")
# An unchanged header keeps its time, so that nothing is compiled again.
file(COPY_FILE ${OUTPUT}.new ${OUTPUT} ONLY_IF_DIFFERENT)
file(REMOVE ${OUTPUT}.new)
