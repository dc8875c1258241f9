#include "spv-run/worker.hpp"

#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <optional>
#include <thread>

#include "spv-run/data/scalar.hpp"
#include "spv-run/error.hpp"

namespace spvrun {
namespace {

// The first character of an answer.
constexpr char kReturned = '+';
constexpr char kThrew = '-';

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

bool sendMessage(int socket, const std::string& message) {
  const size_t size = message.size();
  return transferAll(send, socket, reinterpret_cast<const char*>(&size), sizeof size) &&
         transferAll(send, socket, message.data(), size);
}

std::optional<std::string> receiveMessage(int socket) {
  size_t size = 0;
  if (!transferAll(recv, socket, reinterpret_cast<char*>(&size), sizeof size)) return std::nullopt;
  std::string message(size, '\0');
  if (!transferAll(recv, socket, message.data(), size)) return std::nullopt;
  return message;
}

/// False if `events` do not happen in time. A hang-up always ends the wait.
bool waitFor(int socket, short events, int milliseconds) {
  pollfd request{socket, events};
  int ready = 0;
  do {
    ready = poll(&request, 1, milliseconds);
  } while (ready < 0 && errno == EINTR);
  return ready != 0;
}

[[noreturn]] void serveForever(int socket, const Worker::Serve& serve) {
  // The driver must not take the parent's crash handlers for its own, nor spin on after the parent has gone.
  for (const int fault : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT}) std::signal(fault, SIG_DFL);
  std::thread([socket] {
    waitFor(socket, 0, -1);
    _exit(0);
  }).detach();

  while (const auto request = receiveMessage(socket)) {
    std::string answer;
    try {
      answer = kReturned + serve(*request);
    } catch (const std::exception& error) {
      answer = kThrew + std::string(error.what());
    }
    std::fflush(nullptr);
    if (!sendMessage(socket, answer)) break;
  }
  _exit(0);
}

}  // namespace

void Worker::start() {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()) != 0) throw RunError("cannot connect to a worker process");
  std::fflush(nullptr);
  child_ = fork();
  if (child_ == 0) {
    close(ends[0]);
    serveForever(ends[1], serve_);
  }
  close(ends[1]);
  socket_ = ends[0];
  if (child_ > 0) return;
  close(socket_);
  throw RunError("cannot start a worker process");
}

int Worker::stop() {
  if (child_ < 0) return 0;
  kill(child_, SIGKILL);
  int status = 0;
  waitpid(child_, &status, 0);
  close(socket_);
  child_ = -1;
  return status;
}

std::string Worker::ask(const std::string& request, double timeoutSeconds) {
  if (child_ < 0) start();
  const auto milliseconds = static_cast<int>(std::min(timeoutSeconds * 1000, 2e9));
  if (sendMessage(socket_, request) && !waitFor(socket_, POLLIN, milliseconds)) {
    stop();
    throw RunError("no result after " + formatScalar(kF32, fromNumber(kF32, timeoutSeconds)) + " s");
  }
  const auto answer = receiveMessage(socket_);
  if (!answer) {
    const int status = stop();
    throw RunError(std::string("the run crashed: ") +
                   (WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "it exited"));
  }
  if (answer->front() == kReturned) return answer->substr(1);
  stop();  // Its device may be lost.
  throw RunError(answer->substr(1));
}

}  // namespace spvrun
