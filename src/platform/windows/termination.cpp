#include "platform/termination.hpp"

#include "platform/windows/system.hpp"

namespace spvopt::platform {
namespace {

/// The outermost guard of each thread shares it. A request to end takes it, and never gives it back.
SRWLOCK workLock = SRWLOCK_INIT;
thread_local int guardsOfThread = 0;

/// Windows calls it on a new thread, and ends the process when it returns FALSE.
BOOL WINAPI onConsoleEvent(DWORD /*event*/) {
  ::AcquireSRWLockExclusive(&workLock);
  return FALSE;
}

}  // namespace

void installTerminationHandlers() { ::SetConsoleCtrlHandler(onConsoleEvent, TRUE); }

TerminationGuard::TerminationGuard() {
  if (++guardsOfThread == 1) ::AcquireSRWLockShared(&workLock);
}

TerminationGuard::~TerminationGuard() {
  if (--guardsOfThread == 0) ::ReleaseSRWLockShared(&workLock);
}

}  // namespace spvopt::platform
