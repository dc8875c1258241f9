#include "platform/fork/child.hpp"

#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstring>

#include "platform/posix/descriptor.hpp"
#include "platform/posix/wait_status.hpp"

namespace spvopt::platform {
namespace {

ChildEnd describeEnd(pid_t child, int status) {
  if (!WIFSIGNALED(status)) return {.child = ChildId{child}, .exitStatus = WEXITSTATUS(status)};
  return {.child = ChildId{child},
          .cause = WTERMSIG(status) == SIGALRM ? ChildEnd::Cause::TimeLimit : ChildEnd::Cause::Signal,
          .signal = ::strsignal(WTERMSIG(status))};
}

/// An exception must not unwind into the frames that the child copied from its parent.
[[noreturn]] void runAsChild(const std::function<void()>& work) noexcept {
  // The parent's crash handlers would report the child's crash as the parent's.
  for (const int fault : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT}) std::signal(fault, SIG_DFL);
  work();
  std::fflush(nullptr);
  ::_exit(0);
}

}  // namespace

ChildId forkChild(const std::function<void()>& work) {
  std::fflush(nullptr);
  const pid_t child = ::fork();
  if (child < 0) throw std::system_error(errno, std::generic_category(), "cannot start a process");
  if (child == 0) runAsChild(work);
  return ChildId{child};
}

void setTimeLimit(unsigned seconds) { ::alarm(seconds); }

ChildEnd waitForAnyChild() {
  int status = 0;
  const pid_t child = checked(::wait(&status));
  return describeEnd(child, status);
}

ChildEnd killChild(ChildId child) {
  const auto id = static_cast<pid_t>(child);
  ::kill(id, SIGKILL);
  return describeEnd(id, waitForChild(id));
}

}  // namespace spvopt::platform
