#include <absl/cleanup/cleanup.h>
#include <absl/strings/str_cat.h>

#include "harness/actions/validate.h"
#include "retake/v1/browser_service.grpc.pb.h"
#include "service/grpc/call.h"
#include "service/grpc/services.h"
#include "service/sessions/conversation.h"

namespace retake {
namespace {

using DriveStream = grpc::ServerReaderWriter<v1::DriveResponse, v1::DriveRequest>;

absl::string_view EndOfStream(const grpc::ServerContext& context) {
  return context.IsCancelled() ? "its stream was cancelled or lost" : "its stream ended";
}

// `open` says whether there is a session before the first action.
absl::Status ValidateSequence(const v1::RunRequest& request, bool open, v1::Size viewport) {
  if (request.actions().empty()) return absl::InvalidArgumentError("there are no actions to run");
  int number = 0;
  for (const v1::Action& action : request.actions()) {
    const std::string place = absl::StrCat("action ", ++number);
    RETURN_IF_ERROR(WithContext(ValidateAction(action, viewport), place));
    if (!open && !action.has_launch() && !action.has_close()) {
      return absl::FailedPreconditionError(place + ": no browser is open: launch comes first");
    }
    open = !action.has_close();
    viewport = ViewportAfter(action, viewport);
  }
  return absl::OkStatus();
}

v1::ActRequest AsActRequest(v1::DriveRequest& request) {
  v1::ActRequest act;
  if (request.has_action()) act.set_allocated_action(request.release_action());
  if (request.has_tool_call()) act.set_allocated_tool_call(request.release_tool_call());
  act.set_allocated_picture(request.release_picture());
  return act;
}

class BrowserService final : public v1::BrowserService::Service {
 public:
  BrowserService(Registry& registry, std::string token) : registry_(registry), token_(std::move(token)) {}

  grpc::Status Act(grpc::ServerContext* context, const v1::ActRequest* request, v1::ActResponse* response) override {
    return HandleCall(*context, token_, [&]() -> absl::Status {
      Conversation conversation = Converse(*context);
      const absl::Status joined = conversation.Join(request->session_id());
      // A session that closed long ago is as none: it can be closed again, and a model can launch anew.
      const bool as_none =
          absl::IsFailedPrecondition(joined) && (request->has_tool_call() || request->action().has_close());
      if (!as_none) RETURN_IF_ERROR(joined);
      ASSIGN_OR_RETURN(*response->mutable_step(), conversation.Act(*request, /*reopen=*/request->has_tool_call()));
      response->set_session_id(conversation.session_id());
      return absl::OkStatus();
    });
  }

  grpc::Status Run(grpc::ServerContext* context, const v1::RunRequest* request,
                   grpc::ServerWriter<v1::RunResponse>* stream) override {
    return HandleCall(*context, token_, [&]() -> absl::Status {
      Conversation conversation = Converse(*context);
      RETURN_IF_ERROR(conversation.Join(request->session_id()));
      RETURN_IF_ERROR(ValidateSequence(*request, !request->session_id().empty(), conversation.viewport()));
      const absl::Cleanup end_own_session = [&] {
        if (conversation.session_id() != request->session_id()) conversation.End(EndOfStream(*context));
      };

      v1::ActRequest act;
      *act.mutable_picture() = request->picture();
      for (int i = 0; i < request->actions_size(); ++i) {
        *act.mutable_action() = request->actions(i);
        absl::StatusOr<v1::Step> step = conversation.Act(act, /*reopen=*/i > 0);
        RETURN_IF_ERROR(WithContext(step.status(), absl::StrCat("action ", i + 1)));
        v1::RunResponse response;
        response.set_session_id(conversation.session_id());
        *response.mutable_step() = *std::move(step);
        RETURN_IF_ERROR(Send(*stream, response));
        if (response.step().error().session_closed() || (response.step().has_error() && request->stop_at_error()))
          break;
      }
      return absl::OkStatus();
    });
  }

  grpc::Status Drive(grpc::ServerContext* context, DriveStream* stream) override {
    return HandleCall(*context, token_, [&]() -> absl::Status {
      Conversation conversation = Converse(*context);
      const absl::Cleanup end_session = [&] { conversation.End(EndOfStream(*context)); };
      for (v1::DriveRequest request; stream->Read(&request);) {
        if (conversation.session_id().empty()) RETURN_IF_ERROR(conversation.Join(request.session_id()));
        absl::StatusOr<v1::Step> step =
            request.session_id().empty() || request.session_id() == conversation.session_id()
                ? conversation.Act(AsActRequest(request), /*reopen=*/true)
                : absl::InvalidArgumentError("a stream drives one session: leave session_id empty");

        // With no room here, the client should try another service, and that takes another stream.
        const bool no_room = absl::IsResourceExhausted(step.status()) && conversation.session_id().empty();
        if (no_room || absl::IsUnavailable(step.status()) || absl::IsCancelled(step.status())) return step.status();

        v1::DriveResponse response;
        response.set_session_id(conversation.session_id());
        if (step.ok()) {
          *response.mutable_step() = *std::move(step);
        } else {
          response.mutable_refusal()->set_code(step.status().raw_code());
          response.mutable_refusal()->set_message(std::string(step.status().message()));
        }
        RETURN_IF_ERROR(Send(*stream, response));
      }
      return absl::OkStatus();
    });
  }

 private:
  Conversation Converse(const grpc::ServerContext& context) {
    return {registry_, [&context] { return context.IsCancelled(); }};
  }

  Registry& registry_;
  const std::string token_;
};

}  // namespace

std::unique_ptr<grpc::Service> MakeBrowserService(Registry& registry, std::string token) {
  return std::make_unique<BrowserService>(registry, std::move(token));
}

}  // namespace retake
