retake_module(compare . PUBLIC retake_image PRIVATE opencv)
# g++ vectorises the loops over every pixel only at -O3.
target_compile_options(retake_compare PRIVATE $<$<CONFIG:Release>:-O3> $<$<CONFIG:QuickSanitize>:-O1>)
