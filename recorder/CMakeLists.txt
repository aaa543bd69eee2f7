retake_module(recorder .
  PUBLIC retake_base retake_proto
  PRIVATE Boost::json Boost::url OpenSSL::Crypto PkgConfig::xxhash PkgConfig::zstd)
