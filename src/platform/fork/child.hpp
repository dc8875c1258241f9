// Copies of this process, in which the testing tools run what may crash or hang. Windows has none, and so it does not
// have those tools.
#pragma once

#include <functional>
#include <string>

namespace spvopt::platform {

enum class ChildId : int {};

struct ChildEnd {
  enum class Cause { Exit, Signal, TimeLimit };

  ChildId child{};
  Cause cause = Cause::Exit;
  int exitStatus = 0;
  /// It is the system's description, such as "Segmentation fault".
  std::string signal;

  bool succeeded() const { return cause == Cause::Exit && exitStatus == 0; }
};

/// Runs `work` in a copy of this process, which then ends without its exit handlers. Throws std::system_error.
ChildId forkChild(const std::function<void()>& work);

/// Ends the calling process after this time, unless it is called again before.
void setTimeLimit(unsigned seconds);

/// Throws std::system_error if there is no child.
ChildEnd waitForAnyChild();

/// Ends a child unless it has ended already, and waits for it.
ChildEnd killChild(ChildId child);

}  // namespace spvopt::platform
