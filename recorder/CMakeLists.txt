retake_module(recorder .
  PUBLIC retake_base retake_proto
  PRIVATE OpenSSL::Crypto PkgConfig::xxhash PkgConfig::zstd)
