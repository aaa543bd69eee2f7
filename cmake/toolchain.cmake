set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
# NDEBUG stays, since it changes the layout of Abseil's and protobuf's types.
set(CMAKE_CXX_FLAGS_SANITIZE "-O1 -g1 -DNDEBUG -fsanitize=address,undefined -fno-sanitize-recover=all")
# For CI, where building takes far longer than running.
set(CMAKE_CXX_FLAGS_QUICKSANITIZE "${CMAKE_CXX_FLAGS_SANITIZE} -O0")
if(RETAKE_FUZZ AND NOT CMAKE_BUILD_TYPE STREQUAL QuickSanitize)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  # Debian's libraries have g++ 12's names for templates, and Clang reports what libstdc++ 12 itself calls.
  add_compile_options(-fclang-abi-compat=17 -Wno-deprecated-declarations)
endif()

# In g++ 12, -Wrestrict and -Wmaybe-uninitialized misfire inside std::string and std::optional, and
# -Wsubobject-linkage takes a batched file for a header.
add_compile_options(-Wall -Wextra -Wshadow -Werror -Wno-missing-field-initializers
                    "$<$<CXX_COMPILER_ID:GNU>:-Wno-restrict;-Wno-maybe-uninitialized;-Wno-subobject-linkage>")

# Library headers cost more to compile than our code does, so a folder's files are compiled in batches. Their
# file-local names must therefore differ.
set(CMAKE_UNITY_BUILD ON)
if(CMAKE_BUILD_TYPE STREQUAL QuickSanitize)
  # One batch for each folder, in which a file's names may hide another's. The main build reports warnings.
  set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
  add_compile_options(-w)
endif()
add_compile_options(-fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=)

find_program(CCACHE ccache)
if(CCACHE)
  # With relative paths, every checkout on a machine shares one cache.
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} CCACHE_NOHASHDIR=1 ${CCACHE})
endif()

find_program(MOLD mold)
if(MOLD)
  add_link_options(-fuse-ld=mold)
endif()
add_link_options(LINKER:--as-needed)
