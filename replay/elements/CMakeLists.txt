retake_module(elements .
  PUBLIC retake_harness
  PRIVATE retake_diff opencv PkgConfig::zstd)
retake_embed(retake_elements js/*.js)
