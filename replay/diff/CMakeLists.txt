retake_module(diff .
  PUBLIC retake_harness
  PRIVATE opencv PkgConfig::isal PkgConfig::spng PkgConfig::turbojpeg PkgConfig::webp PkgConfig::zstd)
retake_embed(retake_diff js/*.js)
# g++ vectorises the loops over every pixel only at -O3.
target_compile_options(retake_diff PRIVATE $<$<CONFIG:Release>:-O3>)
