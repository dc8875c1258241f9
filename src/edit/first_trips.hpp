#pragma once

#include "analysis/loops.hpp"

namespace spvopt {

/// A conditional branch that every trip meets before the back edge, and that leaves the loop at a known trip.
struct EarlyExit {
  Instruction* test;
  /// How often the test passes before it fails.
  std::uint32_t passes;
};

/// Finds an exit that the loop takes after at most `maxPasses` trips, by folding its tests from the start values on.
/// That works where no formula gives the count: for counters that are floats, that shift, or that run away from their
/// limit.
std::optional<EarlyExit> findEarlyExit(const ControlFlow& flow, const Loop& loop, std::uint32_t maxPasses);

}  // namespace spvopt
