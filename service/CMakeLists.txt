add_subdirectory(sessions)
add_subdirectory(grpc)
add_subdirectory(http)
add_subdirectory(mcp)
add_subdirectory(visible)
add_subdirectory(bench)

retake_module(service .
  PUBLIC retake_grpc retake_http retake_visible)
