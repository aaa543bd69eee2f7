# retake_proto holds the messages. retake_rpc holds the *_service.proto files, so only its users link gRPC.
if(RETAKE_PROTO_FROM)
  # This is sound under the sanitizers too, as it is for Debian's libprotobuf, which they do not instrument either.
  foreach(library retake_proto retake_rpc)
    add_library(${library} STATIC IMPORTED GLOBAL)
    set_target_properties(${library} PROPERTIES IMPORTED_LOCATION ${RETAKE_PROTO_FROM}/proto/lib${library}.a)
  endforeach()
  target_include_directories(retake_proto INTERFACE ${RETAKE_PROTO_FROM}/generated)
  target_link_libraries(retake_proto INTERFACE protobuf::libprotobuf)
  target_link_libraries(retake_rpc INTERFACE retake_proto PkgConfig::grpc)
  return()
endif()

add_library(retake_proto STATIC)
add_library(retake_rpc STATIC)
target_include_directories(retake_proto SYSTEM PUBLIC ${RETAKE_GENERATED_DIR})
target_link_libraries(retake_proto PUBLIC protobuf::libprotobuf)
target_link_libraries(retake_rpc PUBLIC retake_proto PkgConfig::grpc)
target_compile_options(retake_proto PRIVATE -w -O1)
target_compile_options(retake_rpc PRIVATE -w -O1)
set_target_properties(retake_proto retake_rpc PROPERTIES UNITY_BUILD OFF)
file(MAKE_DIRECTORY ${RETAKE_GENERATED_DIR})

file(GLOB schemas CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} retake/v1/*.proto)
foreach(schema IN LISTS schemas)
  string(REPLACE ".proto" "" stem ${RETAKE_GENERATED_DIR}/${schema})
  set(library retake_proto)
  set(outputs ${stem}.pb.cc ${stem}.pb.h)
  set(flags --cpp_out=${RETAKE_GENERATED_DIR})
  if(schema MATCHES "_service.proto$")
    set(library retake_rpc)
    list(APPEND outputs ${stem}.grpc.pb.cc ${stem}.grpc.pb.h)
    list(APPEND flags --grpc_out=${RETAKE_GENERATED_DIR} --plugin=protoc-gen-grpc=${GRPC_CPP_PLUGIN})
  endif()
  add_custom_command(
    OUTPUT ${outputs}
    COMMAND protobuf::protoc -I ${CMAKE_CURRENT_SOURCE_DIR} ${flags} ${schema}
    DEPENDS ${schema}
    COMMENT "Compiling ${schema}")
  target_sources(${library} PRIVATE ${outputs})
endforeach()
