#pragma once

#include <functional>

#include "analysis/control_flow.hpp"

namespace spvopt {

/// Gives the state that a run stores when it branches to `target`, or when it returns if `target` is null.
/// Returns nullopt if the return can stay where it is.
using ExitCode = std::function<std::optional<std::uint32_t>(const Block* target)>;

/// Makes a run of blocks one construct with one exit, which only runs while a variable holds `code`:
///
///   switch (state) { case code: ...; state = exitCode(target); break; ... }
///
/// Each way out of the run, however deep in its loops, sets the state and breaks. `open` has no terminator yet and
/// becomes the header; the result is the merge block, which has none either.
///
/// The blocks are in structured order and hold whole constructs. None of their loop headers is a merge block, no
/// block that they leave for has a phi for them, and they leave no continue construct but by its back-edge block. What
/// they define for later code is left to repairSsa().
Block* guardRun(Block* open, Blocks blocks, Instruction* state, std::uint32_t code, const ExitCode& exitCode);

}  // namespace spvopt
