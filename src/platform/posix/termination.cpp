#include "platform/termination.hpp"

#include <unistd.h>

#include <atomic>
#include <csignal>

namespace spvopt::platform {
namespace {

// The handler and the guards each write one of these and then read the other, so at least one side sees both writes.
std::atomic<int> pendingSignal = 0;
std::atomic<int> guardCount = 0;
thread_local int guardsOfThread = 0;

void terminateIfDue() {
  if (pendingSignal == 0 || guardCount != 0) return;
  std::signal(pendingSignal, SIG_DFL);
  std::raise(pendingSignal);
}

void onSignal(int signal) {
  pendingSignal = signal;
  terminateIfDue();
}

void dropGuard() {
  --guardCount;
  terminateIfDue();
}

}  // namespace

void installTerminationHandlers() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction action {};
    if (::sigaction(signal, nullptr, &action) != 0 || action.sa_handler == SIG_IGN) continue;
    action.sa_handler = onSignal;
    action.sa_flags = SA_RESTART;
    ::sigaction(signal, &action, nullptr);
  }
}

TerminationGuard::TerminationGuard() {
  ++guardCount;
  if (++guardsOfThread > 1 || pendingSignal == 0) return;
  dropGuard();
  // Another thread still has a guard, and ends the process when it drops that.
  while (true) ::pause();
}

TerminationGuard::~TerminationGuard() {
  --guardsOfThread;
  dropGuard();
}

}  // namespace spvopt::platform
