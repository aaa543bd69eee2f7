#pragma once

#include <memory>
#include <string>

#include <grpcpp/impl/service_type.h>

#include "service/sessions/registry.h"

namespace retake {

// The services of proto/retake/v1. If `token` is not empty, every call must bring it.
std::unique_ptr<grpc::Service> MakeBrowserService(Registry& registry, std::string token);
std::unique_ptr<grpc::Service> MakeReplayService(Registry& registry, std::string token);

}  // namespace retake
