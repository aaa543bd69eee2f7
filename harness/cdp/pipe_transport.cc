#include <vector>

#include <boost/asio/io_context.hpp>
#include <boost/asio/local/stream_protocol.hpp>

#include "harness/cdp/transport.h"

namespace retake::cdp {
namespace {

// Messages end with a NUL byte.
class PipeTransport : public Transport {
 public:
  PipeTransport(Descriptor socket, Inbox& inbox)
      : socket_(inbox.io(), Socket::protocol_type(), socket.Release()), inbox_(inbox) {
    socket_.non_blocking(true);
    Read();
  }

  ~PipeTransport() override { shutdown(socket_.native_handle(), SHUT_RDWR); }

  void Send(std::string message) override {
    const bool idle = outgoing_.empty();
    outgoing_.append(message.c_str(), message.size() + 1);
    if (idle) Write();
  }

 private:
  using Socket = boost::asio::local::stream_protocol::socket;

  void Read() {
    socket_.async_read_some(boost::asio::buffer(buffer_), [this](boost::system::error_code error, size_t count) {
      if (error) return inbox_.Close(absl::UnavailableError("the browser died"));
      absl::string_view rest(buffer_.data(), count);
      for (size_t end = 0; (end = rest.find('\0')) != absl::string_view::npos; rest.remove_prefix(end + 1)) {
        incoming_.append(rest.data(), end);
        inbox_.Push(std::exchange(incoming_, {}));
      }
      incoming_.append(rest.data(), rest.size());
      Read();
    });
  }

  void Write() {
    boost::system::error_code error;
    while (!error && written_ < outgoing_.size()) {
      written_ += socket_.write_some(boost::asio::buffer(outgoing_) + written_, error);
    }
    if (error == boost::asio::error::would_block) {
      return socket_.async_wait(Socket::wait_write, [this](boost::system::error_code) { Write(); });
    }
    written_ = 0;
    std::string().swap(outgoing_);
  }

  Socket socket_;
  Inbox& inbox_;
  std::vector<char> buffer_ = std::vector<char>(size_t{1} << 17);
  std::string incoming_;
  std::string outgoing_;
  size_t written_ = 0;
};

}  // namespace

std::unique_ptr<Transport> OpenPipe(Descriptor socket, Inbox& inbox) {
  return std::make_unique<PipeTransport>(std::move(socket), inbox);
}

}  // namespace retake::cdp
