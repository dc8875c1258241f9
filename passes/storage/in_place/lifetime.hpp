#pragma once

#include "analysis/affine.hpp"
#include "passes/storage/in_place/final_copy.hpp"

namespace spvopt {

/// The code from just before a local's first access to the end of its final copy.
struct Lifetime {
  /// The start dominates all the rest.
  Instruction* start = nullptr;
  /// All that may run from there on, without the stores of the copy.
  std::vector<Instruction*> code;
  /// Set if the local is not done with at the copy, or a path avoids the copy.
  const char* obstacle = nullptr;
};

/// Takes the instructions that it looks at from `budget`, and gives up when that is spent.
Lifetime findLifetime(const LocalAggregate& local, const FinalCopy& copy, const ControlFlow& flow, std::size_t& budget);

/// Whether all of the local is surely written anew before any read, so that nothing lasts from one trip to the next.
bool isFilledBeforeReads(const LocalAggregate& local, const Lifetime& lifetime, const ControlFlow& flow,
                         AffineIndices& indices);

}  // namespace spvopt
