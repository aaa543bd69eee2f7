#include "compare/compare.h"
#include "retake/v1/replay_service.grpc.pb.h"
#include "service/grpc/call.h"
#include "service/grpc/services.h"
#include "service/sessions/archive.h"
#include "service/sessions/replays.h"
#include "service/sessions/shakes.h"

namespace retake {
namespace {

constexpr size_t kChunkSize = size_t{1} << 20;

template <typename Chunk>
absl::Status SendInChunks(grpc::ServerWriter<Chunk>& stream, absl::string_view bytes) {
  for (size_t offset = 0; offset < bytes.size(); offset += kChunkSize) {
    Chunk chunk;
    chunk.set_data(std::string(bytes.substr(offset, kChunkSize)));
    RETURN_IF_ERROR(Send(stream, chunk));
  }
  return absl::OkStatus();
}

class ReplayService final : public v1::ReplayService::Service {
 public:
  ReplayService(Registry& registry, std::string token) : registry_(registry), token_(std::move(token)) {}

  grpc::Status ListTranscripts(grpc::ServerContext* context, const v1::ListTranscriptsRequest* request,
                               v1::ListTranscriptsResponse* response) override {
    return HandleCall(*context, token_, [&]() -> absl::Status {
      ASSIGN_OR_RETURN(*response, retake::ListTranscripts(registry_, *request));
      return absl::OkStatus();
    });
  }

  grpc::Status FetchTranscript(grpc::ServerContext* context, const v1::FetchTranscriptRequest* request,
                               grpc::ServerWriter<v1::FetchTranscriptResponse>* stream) override {
    return HandleCall(*context, token_, [&] {
      return retake::FetchTranscript(registry_.folder(), request->name(),
                                     [&](absl::string_view piece) { return SendInChunks(*stream, piece); });
    });
  }

  grpc::Status ReadBlob(grpc::ServerContext* context, const v1::ReadBlobRequest* request,
                        grpc::ServerWriter<v1::ReadBlobResponse>* stream) override {
    return HandleCall(*context, token_, [&]() -> absl::Status {
      ASSIGN_OR_RETURN(const std::string content, retake::ReadBlob(registry_.folder(), *request));
      return SendInChunks(*stream, content);
    });
  }

  grpc::Status Replay(grpc::ServerContext* context, const v1::ReplayRequest* request,
                      grpc::ServerWriter<v1::ReplayResponse>* stream) override {
    return HandleCall(*context, token_, [&] {
      return ReplayTranscript(
          registry_, *request, [&] { return context->IsCancelled(); },
          [&](const v1::ReplayResponse& news) { stream->Write(news); });
    });
  }

  grpc::Status TakeOver(grpc::ServerContext* context, const v1::TakeOverRequest* request,
                        v1::TakeOverResponse* response) override {
    return HandleCall(*context, token_, [&]() -> absl::Status {
      ASSIGN_OR_RETURN(*response, retake::TakeOver(registry_, *request, [&] { return context->IsCancelled(); }));
      return absl::OkStatus();
    });
  }

  grpc::Status Inspect(grpc::ServerContext* context, const v1::InspectRequest* request,
                       v1::InspectResponse* response) override {
    return HandleCall(*context, token_, [&]() -> absl::Status {
      ASSIGN_OR_RETURN(*response, InspectTranscript(registry_, *request, [&] { return context->IsCancelled(); }));
      return absl::OkStatus();
    });
  }

  grpc::Status Shake(grpc::ServerContext* context, const v1::ShakeRequest* request,
                     v1::ShakeResponse* response) override {
    return HandleCall(*context, token_, [&]() -> absl::Status {
      ASSIGN_OR_RETURN(*response, ShakeTranscript(registry_, *request, [&] { return context->IsCancelled(); }));
      return absl::OkStatus();
    });
  }

  grpc::Status CompareImages(grpc::ServerContext* context, const v1::CompareImagesRequest* request,
                             v1::CompareImagesResponse* response) override {
    return HandleCall(*context, token_, [&]() -> absl::Status {
      const CompareOptions options{.exact = request->exact(),
                                   .masks = {request->masks().begin(), request->masks().end()}};
      const absl::StatusOr<std::string> expected = ReadImage(registry_.folder(), request->expected());
      RETURN_IF_ERROR(WithContext(expected.status(), options.expected_name));
      const absl::StatusOr<std::string> actual = ReadImage(registry_.folder(), request->actual());
      RETURN_IF_ERROR(WithContext(actual.status(), options.actual_name));
      ASSIGN_OR_RETURN(*response->mutable_comparison(), retake::CompareImages(*expected, *actual, options));
      if (request->draw_difference() && !response->comparison().same()) {
        ASSIGN_OR_RETURN(*response->mutable_difference(), DrawDifference(*expected, *actual, options));
      }
      return absl::OkStatus();
    });
  }

 private:
  Registry& registry_;
  const std::string token_;
};

}  // namespace

std::unique_ptr<grpc::Service> MakeReplayService(Registry& registry, std::string token) {
  return std::make_unique<ReplayService>(registry, std::move(token));
}

}  // namespace retake
