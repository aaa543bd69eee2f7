retake_module(recorder .
  PUBLIC retake_base retake_proto
  PRIVATE Boost::json OpenSSL::Crypto PkgConfig::xxhash PkgConfig::zstd)
