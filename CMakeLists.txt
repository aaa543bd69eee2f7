cmake_minimum_required(VERSION 3.25)
project(retake VERSION 0.1.0 LANGUAGES C CXX)

option(BUILD_TESTING "Build the tests and benchmarks, which need more packages" OFF)
option(RETAKE_FUZZ "Build the fuzzers, which need Clang" OFF)

include(cmake/toolchain.cmake)
include(cmake/dependencies.cmake)
include(cmake/modules.cmake)

# Each layer may use those above it in this list.
add_subdirectory(base)
add_subdirectory(proto)
add_subdirectory(recorder)
add_subdirectory(harness)
add_subdirectory(harness/site)
add_subdirectory(replay)
add_subdirectory(service)
add_subdirectory(cli)

include(cmake/install.cmake)

if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
if(BUILD_TESTING OR RETAKE_FUZZ)
  add_subdirectory(tests/fuzz)
endif()
