add_subdirectory(sessions)
add_subdirectory(grpc)
add_subdirectory(http)
add_subdirectory(mcp)

retake_module(service .
  PUBLIC retake_grpc retake_http)
