retake_module(diff .
  PUBLIC retake_harness
  PRIVATE opencv PkgConfig::isal PkgConfig::spng PkgConfig::turbojpeg PkgConfig::webp PkgConfig::zstd)
retake_embed(retake_diff js/*.js)
# These loop over every pixel, and g++ vectorises such loops only at -O3.
set_source_files_properties(alignment.cc alteration.cc contrast.cc corners.cc frame.cc gathering.cc ink.cc kinds.cc
  lettering.cc lines.cc
  motion.cc noise.cc overlay.cc patches.cc picture.cc pixel_verdict.cc png.cc regions.cc repaint.cc reshape.cc
  rgb_rows.cc shadow.cc spot.cc tiles.cc PROPERTIES COMPILE_OPTIONS -O3)
