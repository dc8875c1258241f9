// Keeps SIGINT, SIGTERM and SIGHUP from ending the process while it has a temporary file.
#pragma once

namespace spvopt {

/// Makes those signals wait for the last TerminationGuard of any thread, and then end the process as they would have.
/// A signal that is ignored stays so. Only a program calls this, since a library must leave its host's signals alone.
void installTerminationHandlers();

/// Marks a short piece of work that must not be left half done. After a signal, no new one begins.
class TerminationGuard {
 public:
  TerminationGuard();
  TerminationGuard(const TerminationGuard&) = delete;
  TerminationGuard& operator=(const TerminationGuard&) = delete;
  ~TerminationGuard();
};

}  // namespace spvopt
