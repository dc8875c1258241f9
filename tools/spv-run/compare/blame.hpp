// Tells which of two modules a failure belongs to. If the first fails there is nothing to compare with, but a failure
// of the second alone is a difference.
#pragma once

#include <functional>

#include "spv-run/run.hpp"

namespace spvrun {

/// A failure whose module is known.
class ModuleFailure : public RunError {
 public:
  ModuleFailure(Side failed, const std::string& reason) : RunError(reason), side(failed) {}

  Side side;
};

/// Returns the result of `step`, whose failure belongs to `side`. The second module can only be blamed for what the
/// first has already done without failing.
template <class Step>
auto onBehalfOf(Side side, Step step) {
  try {
    return step();
  } catch (const RunError& error) {
    throw ModuleFailure(side, error.what());
  }
}

/// Returns `compareWith(Side::Second)`, which compares the first module with the second. If that throws RunError
/// without naming a module, `compareWith(Side::First)` shows whether the first module fails on its own.
Comparison compareOrBlame(const std::function<Comparison(Side)>& compareWith);

}  // namespace spvrun
