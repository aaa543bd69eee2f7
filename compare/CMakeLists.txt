retake_module(compare . PUBLIC retake_image PRIVATE opencv)
# The subfolders use pixels.h and norms.h from this folder, so all are one library.
file(GLOB parts CONFIGURE_DEPENDS noise/*.cc regions/*.cc rows/*.cc)
target_sources(retake_compare PRIVATE ${parts})
# g++ vectorises the loops over every pixel only at -O3.
target_compile_options(retake_compare PRIVATE $<$<CONFIG:Release>:-O3> $<$<CONFIG:QuickSanitize>:-O1>)
