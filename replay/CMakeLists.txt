add_subdirectory(diff)
add_subdirectory(flow)
add_subdirectory(report)
add_subdirectory(baseline)
add_subdirectory(import)
add_subdirectory(debug)
add_subdirectory(watch)

retake_module(replay . PUBLIC retake_harness PRIVATE retake_diff)
