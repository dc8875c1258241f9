#pragma once

#include "analysis/access_region.hpp"
#include "passes/copy_to_workgroup/kernel.hpp"

namespace spvopt::tiling {

/// A buffer access over all invocations and throughout a scope, before the length of a tile is chosen.
struct ScopedAccess {
  const BufferAccess* access;
  /// The index of each level, or nullopt if it cannot be analysed. The term of the scope's loop has the maximum 0.
  std::vector<std::optional<ScopedIndex>> indices;
  /// The last iteration of the scope's loop that can reach the access, if that is a constant.
  std::optional<std::uint32_t> lastIteration;
  /// How often one invocation is expected to run the access.
  double runs = 1;
};

/// The trips that estimates assume for a loop whose length is only known at run time.
constexpr std::uint32_t kAssumedTrips = 256;

ScopedAccess analyzeAccess(Kernel& kernel, const CopyScope& scope, const BufferAccess& access);

}  // namespace spvopt::tiling
