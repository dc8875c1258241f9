#pragma once

#include <sys/wait.h>

#include <cerrno>

namespace spvopt::platform {

/// Waits for a child's end, and returns its wait status, or -1 if there is no such child.
inline int waitForChild(pid_t child) {
  int status = -1;
  while (::waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
  return status;
}

/// Turns a wait status into the exit status that a shell would give.
inline int shellStatus(int status) { return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status); }

}  // namespace spvopt::platform
