find_library(GRPC_REFLECTION grpc++_reflection REQUIRED)
retake_module(grpc .
  PUBLIC retake_sessions
  PRIVATE retake_compare OpenSSL::Crypto ${GRPC_REFLECTION})

# gRPC's own health service has no descriptor, without which reflection cannot describe it to a client.
find_path(GRPC_PROTO_DIR grpc/health/v1/health.proto PATHS /usr/share/grpc-proto REQUIRED)
set(health ${RETAKE_GENERATED_DIR}/grpc/health/v1/health.pb)
add_custom_command(
  OUTPUT ${health}.cc ${health}.h
  COMMAND protobuf::protoc -I ${GRPC_PROTO_DIR} --cpp_out=${RETAKE_GENERATED_DIR} grpc/health/v1/health.proto
  COMMENT "Compiling grpc/health/v1/health.proto")
add_library(grpc_health STATIC ${health}.cc)
target_include_directories(grpc_health SYSTEM PUBLIC ${RETAKE_GENERATED_DIR})
target_link_libraries(grpc_health PUBLIC protobuf::libprotobuf)
target_compile_options(grpc_health PRIVATE -w -O0)
set_target_properties(grpc_health PROPERTIES UNITY_BUILD OFF)
target_link_libraries(retake_grpc PRIVATE grpc_health)
