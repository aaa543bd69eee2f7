retake_module(import .
  PUBLIC retake_harness Boost::json)
