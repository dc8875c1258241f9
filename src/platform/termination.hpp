// Keeps a request to end the process, such as Ctrl+C or SIGTERM, waiting while the process has a temporary file.
#pragma once

namespace spvopt::platform {

/// Makes those requests wait for the last TerminationGuard of any thread, and then end the process as they would have.
/// A signal that is ignored stays so. Only a program calls this, since a library must leave its host's signals alone.
void installTerminationHandlers();

/// Marks a piece of work that must not be left half done. After a request, none begins except within another.
class TerminationGuard {
 public:
  TerminationGuard();
  TerminationGuard(const TerminationGuard&) = delete;
  TerminationGuard& operator=(const TerminationGuard&) = delete;
  ~TerminationGuard();
};

}  // namespace spvopt::platform
