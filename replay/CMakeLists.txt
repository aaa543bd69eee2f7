retake_module(replay . PUBLIC retake_flow PRIVATE retake_compare)
add_subdirectory(shake)
