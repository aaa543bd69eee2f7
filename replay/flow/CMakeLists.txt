retake_module(flow .
  PUBLIC retake_harness
  PRIVATE retake_site PkgConfig::yaml)
