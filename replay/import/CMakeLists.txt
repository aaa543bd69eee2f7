retake_module(import .
  PUBLIC retake_harness retake_flow Boost::json
  PRIVATE retake_diff Boost::url PkgConfig::turbojpeg PkgConfig::webp PkgConfig::zip)
