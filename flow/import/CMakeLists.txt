retake_module(import .
  PUBLIC retake_session retake_flow Boost::json
  PRIVATE retake_image Boost::url PkgConfig::turbojpeg PkgConfig::webp PkgConfig::zip)
