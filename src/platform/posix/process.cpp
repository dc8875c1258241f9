#include "platform/process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <unistd.h>

#ifdef __APPLE__
#include <crt_externs.h>
#endif

#include <array>

#include "platform/posix/descriptor.hpp"
#include "platform/posix/wait_status.hpp"

namespace spvopt::platform {
namespace {

char** currentEnvironment() {
#ifdef __APPLE__
  return *_NSGetEnviron();
#else
  return environ;
#endif
}

/// Carries one of the child's streams into `text`. Its ends are closed if the stream is inherited.
struct Pipe {
  int stream;
  std::string& text;
  Descriptor readEnd;
  Descriptor writeEnd;

  void open() {
    std::array<int, 2> ends{};
#ifdef __APPLE__
    checked(::pipe(ends.data()));
    for (const int end : ends) ::fcntl(end, F_SETFD, FD_CLOEXEC);
#else
    checked(::pipe2(ends.data(), O_CLOEXEC));
#endif
    readEnd = Descriptor(ends[0]);
    writeEnd = Descriptor(ends[1]);
  }

  void readSome() {
    std::array<char, 1 << 14> buffer{};
    const ssize_t count = ::read(readEnd.number(), buffer.data(), buffer.size());
    if (count > 0) text.append(buffer.data(), count);
    if (count == 0 || (count < 0 && errno != EINTR)) readEnd.close();
  }
};

using Pipes = std::array<Pipe, 2>;

pid_t spawn(std::vector<std::string> arguments, Pipes& pipes) {
  std::vector<char*> argv(arguments.size() + 1);
  for (size_t i = 0; i < arguments.size(); ++i) argv[i] = arguments[i].data();

  posix_spawn_file_actions_t actions;
  ::posix_spawn_file_actions_init(&actions);
  for (const Pipe& pipe : pipes) {
    if (pipe.writeEnd.isOpen()) ::posix_spawn_file_actions_adddup2(&actions, pipe.writeEnd.number(), pipe.stream);
  }
  pid_t child = 0;
  const int error = ::posix_spawnp(&child, argv[0], &actions, nullptr, argv.data(), currentEnvironment());
  ::posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw std::system_error(error, std::generic_category(), "cannot run '" + arguments[0] + "'");
  for (Pipe& pipe : pipes) pipe.writeEnd = {};
  return child;
}

/// The child may block on either pipe, so both are read as data comes.
void drain(Pipes& pipes) {
  while (pipes[0].readEnd.isOpen() || pipes[1].readEnd.isOpen()) {
    std::array<pollfd, 2> requests{{{pipes[0].readEnd.number(), POLLIN}, {pipes[1].readEnd.number(), POLLIN}}};
    ::poll(requests.data(), requests.size(), /*timeout=*/-1);
    for (size_t i = 0; i < pipes.size(); ++i) {
      if (requests[i].revents != 0) pipes[i].readSome();
    }
  }
}

}  // namespace

ProcessResult runProcess(const std::vector<std::string>& arguments, Capture capture) {
  ProcessResult result;
  Pipes pipes{{{STDOUT_FILENO, result.output}, {STDERR_FILENO, result.errors}}};
  if (capture.output) pipes[0].open();
  if (capture.errors) pipes[1].open();
  const pid_t child = spawn(arguments, pipes);
  drain(pipes);
  result.status = shellStatus(checked(waitForChild(child)));
  return result;
}

}  // namespace spvopt::platform
