file(GLOB sources CONFIGURE_DEPENDS *.cc)
add_executable(retake ${sources})
get_property(modules GLOBAL PROPERTY RETAKE_MODULES)
target_link_libraries(retake PRIVATE ${modules} CLI11::CLI11)
set_target_properties(retake PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
# Nothing here is hot, and optimising it would double its build time.
target_compile_options(retake PRIVATE -O0)
# `check --changed` tells one build from another by it.
target_link_options(retake PRIVATE LINKER:--build-id)
