retake_module(site .
  PUBLIC retake_base
  PRIVATE Boost::url)
