# Each folder with *_test.cc files is one GoogleTest program, and each with test_*.py files is one pytest run.
find_package(GTest REQUIRED)
# Debian's Python, which has the python3-* packages that ./dev installs.
find_program(SYSTEM_PYTHON python3 PATHS /usr/bin NO_DEFAULT_PATH REQUIRED)
add_compile_options(-O0)

get_property(modules GLOBAL PROPERTY RETAKE_MODULES)
file(GLOB support CONFIGURE_DEPENDS support/*.cc)
add_library(test_support STATIC ${support})
target_link_libraries(test_support PUBLIC ${modules} GTest::gmock)

file(GLOB folders CONFIGURE_DEPENDS LIST_DIRECTORIES true RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *)
foreach(folder IN LISTS folders)
  if(NOT IS_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/${folder})
    continue()
  endif()
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cc)
  if(sources MATCHES "_test.cc")
    add_executable(${folder}_test ${sources})
    target_link_libraries(${folder}_test PRIVATE test_support GTest::gmock_main)
    add_test(NAME ${folder} COMMAND ${folder}_test --gtest_brief=1 WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  endif()
  file(GLOB scripts CONFIGURE_DEPENDS ${folder}/test_*.py)
  if(scripts)
    add_test(NAME ${folder}.py COMMAND ${SYSTEM_PYTHON} -B -m pytest -q -p no:cacheprovider tests/${folder}
             WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
    set_tests_properties(${folder}.py PROPERTIES ENVIRONMENT RETAKE=$<TARGET_FILE:retake>)
  endif()
endforeach()
