retake_module(flow .
  PUBLIC retake_session
  PRIVATE retake_site Boost::url PkgConfig::yaml)

add_subdirectory(import)
add_subdirectory(watch)
