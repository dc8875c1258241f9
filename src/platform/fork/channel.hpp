#pragma once

#include <optional>
#include <string>
#include <utility>

namespace spvopt::platform {

/// One end of a connection that carries whole messages between a process and its forked child.
class Channel {
 public:
  /// Each process closes the end that it does not use. Throws std::system_error.
  static std::pair<Channel, Channel> connectedPair();

  Channel() = default;
  Channel(Channel&& other) noexcept : socket_(std::exchange(other.socket_, -1)) {}
  Channel& operator=(Channel&& other) noexcept {
    std::swap(socket_, other.socket_);
    return *this;
  }
  ~Channel();

  /// Returns false if the other end is closed.
  bool send(const std::string& message) const;
  /// Returns nullopt if the other end is closed.
  std::optional<std::string> receive() const;
  /// Returns whether a message came, or the other end was closed, in time.
  bool waitForMessage(int milliseconds) const;
  void waitUntilClosed() const;

 private:
  explicit Channel(int socket) : socket_(socket) {}

  int socket_ = -1;
};

}  // namespace spvopt::platform
