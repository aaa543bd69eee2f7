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

# retake_embed_script(TARGET ENTRY): as retake_embed, for an ES module joined with the files that it imports.
function(retake_embed_script target entry)
  get_filename_component(entry ${entry} ABSOLUTE)
  file(RELATIVE_PATH path ${PROJECT_SOURCE_DIR} ${entry})
  set(script ${RETAKE_GENERATED_DIR}/${path})
  add_custom_command(
    OUTPUT ${script}.h
    COMMAND ${CMAKE_COMMAND} -DENTRY=${entry} -DOUTPUT=${script} -P ${PROJECT_SOURCE_DIR}/cmake/bundle.cmake
    COMMAND ${CMAKE_COMMAND} -DINPUT=${script} -DOUTPUT=${script}.h -P ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
    DEPENDS ${entry} ${PROJECT_SOURCE_DIR}/cmake/bundle.cmake ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
    DEPFILE ${script}.d
    COMMENT "Embedding ${path}")
  target_sources(${target} PRIVATE ${script}.h)
  target_include_directories(${target} SYSTEM PRIVATE ${RETAKE_GENERATED_DIR})
endfunction()
