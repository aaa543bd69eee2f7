cmake_minimum_required(VERSION 3.25)
project(retake VERSION 0.1.0 LANGUAGES C CXX)

option(BUILD_TESTING "Build the tests and benchmarks, which need more packages" OFF)
option(RETAKE_FUZZ "Build the fuzzers, which need Clang" OFF)
set(RETAKE_PROTO_FROM "" CACHE PATH "A finished build of this checkout, whose generated messages are used as they are")

include(cmake/toolchain.cmake)
include(cmake/dependencies.cmake)
include(cmake/modules.cmake)

# Lowest layer first. tools/check_includes.py says which may use which.
foreach(layer base proto image compare recorder harness flow report replay check service cli)
  add_subdirectory(${layer})
endforeach()

include(cmake/install.cmake)

if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
if(BUILD_TESTING OR RETAKE_FUZZ)
  add_subdirectory(tests/fuzz)
endif()
