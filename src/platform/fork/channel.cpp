#include "platform/fork/channel.hpp"

#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <system_error>

namespace spvopt::platform {
namespace {

/// Moves all `size` bytes, unless the other side has gone.
template <class Transfer, class Byte>
bool transferAll(Transfer transfer, int socket, Byte* data, size_t size) {
  for (size_t done = 0; done < size;) {
    const ssize_t moved = transfer(socket, data + done, size - done, MSG_NOSIGNAL);
    if (moved < 0 && errno == EINTR) continue;
    if (moved <= 0) return false;
    done += moved;
  }
  return true;
}

/// Returns false if `events` do not happen in time. A hang-up always ends the wait.
bool waitFor(int socket, short events, int milliseconds) {
  pollfd request{socket, events};
  int ready = 0;
  do {
    ready = ::poll(&request, 1, milliseconds);
  } while (ready < 0 && errno == EINTR);
  return ready != 0;
}

}  // namespace

std::pair<Channel, Channel> Channel::connectedPair() {
  std::array<int, 2> ends{};
  if (::socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot connect to a child process");
  }
  return {Channel(ends[0]), Channel(ends[1])};
}

Channel::~Channel() {
  if (socket_ >= 0) ::close(socket_);
}

bool Channel::send(const std::string& message) const {
  const size_t size = message.size();
  return transferAll(::send, socket_, reinterpret_cast<const char*>(&size), sizeof size) &&
         transferAll(::send, socket_, message.data(), size);
}

std::optional<std::string> Channel::receive() const {
  size_t size = 0;
  if (!transferAll(::recv, socket_, reinterpret_cast<char*>(&size), sizeof size)) return std::nullopt;
  std::string message(size, '\0');
  if (!transferAll(::recv, socket_, message.data(), size)) return std::nullopt;
  return message;
}

bool Channel::waitForMessage(int milliseconds) const { return waitFor(socket_, POLLIN, milliseconds); }

void Channel::waitUntilClosed() const { waitFor(socket_, /*events=*/0, /*milliseconds=*/-1); }

}  // namespace spvopt::platform
