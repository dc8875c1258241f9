#pragma once

#include "analysis/access_region.hpp"
#include "passes/copy_to_workgroup/kernel.hpp"

namespace spvopt::tiling {

/// How often one invocation runs an access. An inner loop of unknown length counts as one trip.
struct Runs {
  double once = 0;
  double perTrip = 0;

  double in(double trips) const { return once + perTrip * trips; }
};

/// A buffer access over all invocations and throughout a scope, before the length of a tile is chosen.
struct ScopedAccess {
  const BufferAccess* access;
  /// The index of each level, or nullopt if it cannot be analysed. The term of the scope's loop has the maximum 0.
  std::vector<std::optional<ScopedIndex>> indices;
  /// The last iteration of the scope's loop that can reach the access, if that is a constant.
  std::optional<std::uint32_t> lastIteration;
  Runs runs;
};

/// The result holds if the test of `assumptions`, which this adds to, passes. `isCertain` says whether control then
/// surely reaches the access.
ScopedAccess analyzeAccess(const Kernel& kernel, const CopyScope& scope, const BufferAccess& access,
                           Assumptions& assumptions, bool isCertain);

}  // namespace spvopt::tiling
