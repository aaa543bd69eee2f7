retake_module(explain .
  PUBLIC retake_session
  PRIVATE retake_compare opencv PkgConfig::zstd)
retake_embed(retake_explain js/*.js)
