retake_module(base .
  PUBLIC absl::status absl::statusor absl::strings absl::str_format absl::time absl::cleanup absl::function_ref
         absl::flat_hash_map absl::flat_hash_set absl::synchronization Boost::json protobuf::libprotobuf Threads::Threads)
target_compile_definitions(retake_base PUBLIC RETAKE_VERSION="${PROJECT_VERSION}")
