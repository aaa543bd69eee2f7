#include <sys/socket.h>
#include <unistd.h>

#include <thread>
#include <vector>

#include "harness/cdp/transport.h"

namespace retake::cdp {
namespace {

// Messages end with a NUL byte.
class PipeTransport : public Transport {
 public:
  PipeTransport(Descriptor socket, Inbox& inbox) : socket_(std::move(socket)), inbox_(inbox) {
    const timeval stalled{.tv_sec = 10};
    setsockopt(socket_.get(), SOL_SOCKET, SO_SNDTIMEO, &stalled, sizeof stalled);
    reader_ = std::jthread([this] { Read(); });
  }

  ~PipeTransport() override { shutdown(socket_.get(), SHUT_RDWR); }

  void Send(std::string message) override {
    for (absl::string_view rest(message.c_str(), message.size() + 1); !rest.empty();) {
      const ssize_t count = TEMP_FAILURE_RETRY(send(socket_.get(), rest.data(), rest.size(), MSG_NOSIGNAL));
      if (count < 0) {
        shutdown(socket_.get(), SHUT_RDWR);
        return;
      }
      rest.remove_prefix(count);
    }
  }

 private:
  void Read() {
    std::vector<char> buffer(size_t{1} << 17);
    std::string message;
    ssize_t count = 0;
    while ((count = TEMP_FAILURE_RETRY(read(socket_.get(), buffer.data(), buffer.size()))) > 0) {
      absl::string_view rest(buffer.data(), count);
      for (size_t end = 0; (end = rest.find('\0')) != absl::string_view::npos; rest.remove_prefix(end + 1)) {
        message.append(rest.data(), end);
        inbox_.Push(std::exchange(message, {}));
      }
      message.append(rest.data(), rest.size());
    }
    inbox_.Close(absl::UnavailableError("the browser died"));
  }

  Descriptor socket_;
  Inbox& inbox_;
  std::jthread reader_;
};

}  // namespace

std::unique_ptr<Transport> OpenPipe(Descriptor socket, Inbox& inbox) {
  return std::make_unique<PipeTransport>(std::move(socket), inbox);
}

}  // namespace retake::cdp
