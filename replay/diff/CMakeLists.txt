retake_module(diff .
  PUBLIC retake_harness
  PRIVATE opencv PkgConfig::isal PkgConfig::spng PkgConfig::turbojpeg PkgConfig::webp PkgConfig::zstd)
retake_embed(retake_diff js/*.js)
# These loop over every pixel, and g++ vectorises such loops only at -O3.
set_source_files_properties(alignment.cc compare.cc grain.cc noise.cc picture.cc pixel_verdict.cc regions.cc
  rgb_rows.cc PROPERTIES COMPILE_OPTIONS -O3)
