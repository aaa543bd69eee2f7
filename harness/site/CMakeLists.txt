retake_module(site .
  PUBLIC retake_base
  PRIVATE Boost::url)
# Beast waits on sockets here, and optimising it would triple its build time.
set_source_files_properties(probe.cc PROPERTIES COMPILE_OPTIONS -O0)
