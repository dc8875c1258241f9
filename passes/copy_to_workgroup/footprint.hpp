#pragma once

#include "passes/copy_to_workgroup/kernel.hpp"

namespace spvopt::tiling {

/// Something that differs between invocations or changes within the scope, and lies between 0 and `maximum`.
struct Variation {
  Symbol variable;
  /// What it is multiplied by, in fixed symbols.
  IndexForm coefficient;
  std::uint32_t maximum;
};

/// index = origin + advance * (the iteration of the scope's loop) + the variations
struct AffineIndex {
  IndexForm origin;
  IndexForm advance;
  std::vector<Variation> variations;
};

/// What one access touches, in all invocations and throughout a scope.
struct Footprint {
  const BufferAccess* access;
  /// One for each level; nothing where the index cannot be analysed.
  std::vector<std::optional<AffineIndex>> indices;
  /// The last iteration of the scope's loop that can reach it, if that is a constant.
  std::optional<std::uint32_t> lastIteration;
  /// How often one invocation is expected to run it.
  double runs = 1;
};

/// What estimates take for a loop whose length is only known at run time.
constexpr std::uint32_t kAssumedTrips = 256;

Footprint footprintOf(Kernel& kernel, const CopyScope& scope, const BufferAccess& access);

}  // namespace spvopt::tiling
