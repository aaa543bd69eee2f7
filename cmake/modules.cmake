set(RETAKE_GENERATED_DIR ${PROJECT_BINARY_DIR}/generated)

# retake_module(NAME FOLDER [PUBLIC lib...] [PRIVATE lib...]): the library retake_NAME, from FOLDER's .cc files.
function(retake_module name folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cc)
  add_library(retake_${name} STATIC ${sources})
  target_include_directories(retake_${name} PUBLIC ${PROJECT_SOURCE_DIR})
  target_link_libraries(retake_${name} ${ARGN})
  set_property(GLOBAL APPEND PROPERTY RETAKE_MODULES retake_${name})
endfunction()

# retake_embed(TARGET GLOB...): for each file, such as card/film_strip.js, the header "card/film_strip.js.h",
# which defines its text as retake::embedded::kFilmStripJs.
function(retake_embed target)
  file(GLOB files CONFIGURE_DEPENDS ${ARGN})
  foreach(file IN LISTS files)
    file(RELATIVE_PATH path ${PROJECT_SOURCE_DIR} ${file})
    set(header ${RETAKE_GENERATED_DIR}/${path}.h)
    add_custom_command(
      OUTPUT ${header}
      COMMAND ${CMAKE_COMMAND} -DINPUT=${file} -DOUTPUT=${header} -P ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
      DEPENDS ${file} ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
      COMMENT "Embedding ${path}")
    target_sources(${target} PRIVATE ${header})
  endforeach()
  target_include_directories(${target} SYSTEM PRIVATE ${RETAKE_GENERATED_DIR})
endfunction()

# esbuild writes no dependency file, and takes milliseconds, so every bundle is made again when any script changes.
file(GLOB_RECURSE RETAKE_SCRIPTS CONFIGURE_DEPENDS card/*.js check/*.js flow/*.js harness/*.js service/*.js)

# retake_embed_script(TARGET ENTRY): as retake_embed, for an ES module joined with the files that it imports.
# The result is one strict scope with no import or export, so it runs as a module, a script or a function's body.
function(retake_embed_script target entry)
  get_filename_component(entry ${entry} ABSOLUTE)
  file(RELATIVE_PATH path ${PROJECT_SOURCE_DIR} ${entry})
  set(script ${RETAKE_GENERATED_DIR}/${path})
  add_custom_command(
    OUTPUT ${script}.h
    # Importing the entry leaves its exports out.
    COMMAND ${CMAKE_COMMAND} -E echo "import './${path}'" |
            ${ESBUILD} --bundle --format=esm --tree-shaking=false --charset=utf8 "--banner:js='use strict'$<SEMICOLON>"
            --log-level=warning --outfile=${script}
    COMMAND ${CMAKE_COMMAND} -DINPUT=${script} -DOUTPUT=${script}.h -P ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
    DEPENDS ${RETAKE_SCRIPTS} ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
    COMMENT "Embedding ${path}"
    VERBATIM)
  target_sources(${target} PRIVATE ${script}.h)
  target_include_directories(${target} SYSTEM PRIVATE ${RETAKE_GENERATED_DIR})
endfunction()
