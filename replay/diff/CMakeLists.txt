find_package(ZLIB REQUIRED)
retake_module(diff .
  PUBLIC retake_harness
  PRIVATE opencv PkgConfig::spng PkgConfig::turbojpeg PkgConfig::webp PkgConfig::zstd ZLIB::ZLIB)
retake_embed(retake_diff js/*.js)
# These loop over every pixel, and g++ vectorises such loops only at -O3.
set_source_files_properties(alignment.cc compare.cc grain.cc noise.cc picture.cc PROPERTIES COMPILE_OPTIONS -O3)
