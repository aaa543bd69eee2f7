# Joins the ES module ENTRY and all that it imports into the plain script OUTPUT, each file after its imports.
# The files share one scope, so their top-level names must differ.
cmake_policy(VERSION 3.25)

function(append_module file)
  get_property(seen GLOBAL PROPERTY SEEN)
  if(file IN_LIST seen)
    return()
  endif()
  set_property(GLOBAL APPEND PROPERTY SEEN ${file})
  get_filename_component(folder ${file} DIRECTORY)
  file(READ ${file} text)
  string(REGEX MATCHALL "\nimport [^']*'[^']+'" imports "\n${text}")
  foreach(import IN LISTS imports)
    string(REGEX REPLACE ".*'\\./([^']+)'" "\\1" name "${import}")
    append_module(${folder}/${name})
  endforeach()
  string(REGEX REPLACE "\nimport [^']*'[^']+';" "" text "\n${text}")
  string(REPLACE "\nexport " "\n" text "${text}")
  file(APPEND ${OUTPUT} "${text}")
endfunction()

file(WRITE ${OUTPUT} "'use strict';")
append_module(${ENTRY})
