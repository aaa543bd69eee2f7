retake_module(image .
  PUBLIC retake_base retake_proto
  PRIVATE opencv PkgConfig::isal PkgConfig::spng PkgConfig::turbojpeg PkgConfig::webp)
# g++ vectorises the loops over every pixel only at -O3.
target_compile_options(retake_image PRIVATE $<$<CONFIG:Release>:-O3> $<$<CONFIG:QuickSanitize>:-O1>)
