find_library(GRPC_REFLECTION grpc++_reflection REQUIRED)
retake_module(grpc .
  PUBLIC retake_sessions
  PRIVATE retake_compare OpenSSL::Crypto ${GRPC_REFLECTION})
